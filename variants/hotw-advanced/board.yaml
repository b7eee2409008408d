# The changes to the board, and the regions that disasters and revolts name.
format: 1
extends: hotw
remove: [scenes, claims]

sets:
  Spot: Land
  Region: [China, India, Italy, Spain, France, Germany, Europe, Persia]

drop:
  borders:
    - [Gold Coast, Congo Basin]
    - [Gold Coast, Central Africa]
    # The Arabian Sea is cut out of the Indian Ocean.
    - [Indian Ocean, Red Sea]
    - [Indian Ocean, Arabian Peninsula]
    - [Indian Ocean, Lower Tigris]
    - [Indian Ocean, Persian Salt Desert]
    - [Indian Ocean, Lower Indus]

add:
  sets:
    Space: [Elam, Niger, Arabian Sea]
    Land: [Elam, Niger]
    Ground: [Elam, Niger]
    Water: [Arabian Sea]
    Spot: [none]
    Epoch: [VIII]
  tables:
    kind: {Elam: land, Niger: land, Arabian Sea: sea}
    area: {Elam: Middle East, Niger: Sub-Saharan Africa}
    resource: {Elam: false, Niger: false}
  borders:
    - [Elam, Lower Tigris]
    - [Elam, Middle Tigris]
    - [Elam, Persian Salt Desert]
    # The text lists no borders for Niger. These are what the old Gold Coast had to the east.
    - [Niger, Gold Coast]
    - [Niger, Congo Basin]
    - [Niger, Central Africa]
    - [Niger, Sahara Desert]
    - [Niger, Atlantic Ocean]
    # The text names the two ends of this coast.
    - [Arabian Sea, Sahara Desert]
    - [Arabian Sea, Arabian Peninsula]
    - [Arabian Sea, Lower Tigris]
    - [Arabian Sea, Persian Salt Desert]
    - [Arabian Sea, Lower Indus]
    - [Arabian Sea, Red Sea]
    - [Arabian Sea, Indian Ocean]

change:
  tables:
    resource: {Eastern Ghats: false, Eastern Deccan: true}

tables:
  region_area[Region, Area]:
    file: regions.csv
    where: {kind: area}
    column: belongs
    default: false
    aliases: {Norhtern Europe: Northern Europe}
  region_land[Region, Land]:
    file: regions.csv
    where: {kind: land}
    column: belongs
    type: [inside, outside, by_area]
    means: {"true": inside, "false": outside}
    default: by_area
    aliases: {Northern Appennines: Northern Apennines, Southern Appennines: Southern Apennines}

define:
  in_region(r, s): region_land[r, s] == inside or region_land[r, s] == by_area and region_area[r, area[s]]
  # `plus` takes in the Seas that border the water, and Indian+ the Red Sea too.
  may_sail(who, w): >
    navigation[who, w] != none
    or kind[w] == sea and any(navigation[who, o] == plus for o in neighbours(w) if o in Water)
    or w == "Red Sea" and navigation[who, "Indian Ocean"] == plus
  may_enter(who, s): s in Ground or may_sail(who, s)
  is_american(s): s == "Caribbean Sea" or s in Land and area[s] in ["North America", "South America"]
  may_cross(who, a, b): not (a in Water and caret[who, a] and is_american(b))
