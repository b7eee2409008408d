"""One small sound TripleA game file, and the parts that tests put into it."""


def attachment(kind, name, holder, *options, more=""):
    holder_type = {"Territory": "territory", "Canal": "territory", "Unit": "unitType"}.get(kind, "player")
    parts = (dict(zip(("name", "value", "count"), option, strict=False)) for option in options)
    inner = "".join("<option " + " ".join(f'{key}="{value}"' for key, value in part.items()) + "/>\n" for part in parts)
    head = f'name="{name}" attachTo="{holder}" javaClass="games.{kind}Attachment" type="{holder_type}" {more}'
    return f"<attachment {head}>\n{inner}</attachment>\n"


def land(name, *options):
    return attachment("Territory", "territoryAttachment", name, *options)


def canal(sea):
    return attachment("Canal", "canalAttachment", sea, ("canalName", "Cut"), ("landTerritories", "Mill"))


def rule(name, *options, more=""):
    return attachment("Rules", name, "Red", *options, more=more)


def trigger(name, *options):
    return attachment("Trigger", name, "Red", *options)


def game(*attachments, territories="", money=5, cities=2, on="true"):
    return f"""<?xml version="1.0"?>
<!DOCTYPE game SYSTEM "game.dtd">
<game>
<variableList>
<variable name="Towns"><element name="Mill"/><element name="Ford"/></variable>
<variable name="Lands"><element name="$Towns$"/><element name="Keep"/></variable>
<variable name="Counts"><element name="2"/><element name=""/></variable>
</variableList>
<map>
<territory name="Mill"/><territory name="Ford"/><territory name="Keep"/>{territories}
<territory name="East Sea" water="true"/><territory name="West Sea" water="true"/>
<connection t1="Mill" t2="Ford"/><connection t1="Ford" t2="Keep"/>
<connection t1="Mill" t2="East Sea"/><connection t1="East Sea" t2="West Sea"/>
</map>
<resourceList><resource name="PUs"/></resourceList>
<playerList><player name="Red"/><alliance player="Red" alliance="Reds"/></playerList>
<unitList><unit name="foot"/><unit name="horse"/><unit name="boat"/></unitList>
<attachmentList>
{land("Mill", ("production", 5), ("victoryCity", "true"))}{land("Keep", ("victoryCity", 1))}{"".join(attachments)}
</attachmentList>
<initialize><territoryOwner territory="Mill" owner="Red"/>
<resourceGiven player="Red" resource="PUs" quantity="{money}"/></initialize>
<propertyList><property name="Total Victory" value="{on}"/>
<property name="Reds Total Victory VCs"><value>{cities}</value></property></propertyList>
</game>"""


TWO_OF_ONE = ("directOwnershipTerritories", "Mill", 2)
