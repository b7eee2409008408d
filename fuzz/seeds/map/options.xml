<?xml version="1.0"?>
<!DOCTYPE game SYSTEM "game.dtd">
<game>
<variableList>
<variable name="Towns"><element name="Mill"/><element name="Ford"/></variable>
<variable name="Lands"><element name="$Towns$"/><element name="Keep"/></variable>
<variable name="Counts"><element name="2"/><element name=""/></variable>
</variableList>
<map>
<territory name="Mill"/><territory name="Ford"/><territory name="Keep"/>
<territory name="East Sea" water="true"/><territory name="West Sea" water="true"/>
<connection t1="Mill" t2="Ford"/><connection t1="Ford" t2="Keep"/>
<connection t1="Mill" t2="East Sea"/><connection t1="East Sea" t2="West Sea"/>
</map>
<resourceList><resource name="PUs"/></resourceList>
<playerList><player name="Red"/><alliance player="Red" alliance="Reds"/></playerList>
<unitList><unit name="foot"/><unit name="horse"/><unit name="boat"/></unitList>
<attachmentList>
<attachment name="territoryAttachment" attachTo="Mill" javaClass="games.TerritoryAttachment" type="territory" >
<option name="production" value="5"/>
<option name="victoryCity" value="true"/>
</attachment>
<attachment name="territoryAttachment" attachTo="Keep" javaClass="games.TerritoryAttachment" type="territory" >
<option name="victoryCity" value="1"/>
</attachment>
<attachment name="unitAttachment" attachTo="foot" javaClass="games.UnitAttachment" type="unitType" >
<option name="transportCost" value="2"/>
</attachment>
<attachment name="unitAttachment" attachTo="horse" javaClass="games.UnitAttachment" type="unitType" >
<option name="transportCost" value="3"/>
</attachment>
<attachment name="unitAttachment" attachTo="boat" javaClass="games.UnitAttachment" type="unitType" >
<option name="isSea" value="true"/>
<option name="transportCapacity" value="5"/>
</attachment>

<attachment name="c@Towns@" attachTo="Red" javaClass="games.RulesAttachment" type="player" foreach="$Towns$">
<option name="rounds" value="1-+"/>
<option name="unitPresence" value="foot" count="1"/>
</attachment>
<attachment name="t" attachTo="Red" javaClass="games.TriggerAttachment" type="player" >
<option name="conditions" value="cMill"/>
<option name="chance" value="1:6"/>
<option name="conditionType" value="1-2"/>
<option name="placement" value="Mill:foot" count="2"/>
<option name="playerAttachmentName" value="RulesAttachment" count="conditionAttachment"/>
</attachment>
</attachmentList>
<initialize><territoryOwner territory="Mill" owner="Red"/>
<resourceGiven player="Red" resource="PUs" quantity="5"/><unitPlacement unitType="boat" territory="East Sea" quantity="1"/><unitPlacement unitType="foot" territory="East Sea" quantity="2"/></initialize>
<propertyList><property name="Total Victory" value="true"/>
<property name="Reds Total Victory VCs"><value>2</value></property></propertyList>
</game>
