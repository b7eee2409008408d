"""The options that each class of attachment has, and the form of each one's value.

A form lists the parts of a value, which colons divide. A part is a kind of name, a kind of word from `WORDS`,
`=word` or, in any letter case, `~word`; bars join alternatives. A name may have a minus sign if its kind has one.
After a part, `?` makes it optional, `+` repeats it and `*` does both.
"""

from collections.abc import Mapping

# A pattern, and how a message calls it.
WORDS = {
    "int": (r"[+-]?\d{1,10}", "a whole number"),
    "count": (r"\+?\d{1,10}", "a whole number from 0"),
    "some": (r"\+?0*[1-9]\d{0,9}", "a whole number from 1"),
    "limit": (r"-1|\+?\d{1,10}", "a whole number from -1"),
    "decimal": (r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", "a number"),
    "bool": (r"(?i:true|false)", "true or false"),
    "text": (r"(?s:.*)", "a name"),
    "blank": (r"\s*", ""),
    "rounds": (r"[+-]?\d{1,10}|\d{1,10}-(\d{1,10}|\+)", "a round, or a range such as 2-5 or 3-+"),
    "span": (r"\d{1,10}-\d{1,10}", "a range such as 2-4"),
}
GROUPS = ("original", "originalNoWater", "controlled", "controlledNoWater", "all", "map", "enemy")
TERRITORY_LIST = "int? territory|=each|blank|" + "|".join(f"={group}" for group in GROUPS) + "+"
_WHOSE = "=owned|=allied|=total"
_RELATION = "relationship|=anyAllied|=anyNeutral|=anyWar"
_FIRES = "trigger count bool bool bool bool"


def _options(forms: Mapping[str, str], *inherited: Mapping[str, str]) -> dict[str, str]:
    own = {name: form for form, names in forms.items() for name in names.split()}
    return {name: form for options in (*inherited, own) for name, form in options.items()}


_CONDITIONS = _options(
    {
        "condition|blank+": "conditions",
        "~AND|~OR|~XOR|count|span": "conditionType",
        "bool": "invert",
        "count count text*": "chance",
        "int": "chanceIncrementOnFailure chanceDecrementOnSuccess",
    }
)
_RULES = _options(
    {
        "bool": "switch isAI placementAnyTerritory placementAnySeaZone placementCapturedTerritory unlimitedProduction "
        "placementInCapitalRestricted dominatingFirstRoundAttack negateDominatingFirstRoundAttack",
        "int": "objectiveValue uses placementPerTerritory maxPlacePerTerritory",
        "text+": "gameProperty",
        "player+": "players",
        "rounds+": "rounds",
        TERRITORY_LIST: "alliedOwnershipTerritories directOwnershipTerritories alliedExclusionTerritories "
        "directExclusionTerritories enemyExclusionTerritories enemySurfaceExclusionTerritories "
        "directPresenceTerritories alliedPresenceTerritories enemyPresenceTerritories movementRestrictionTerritories",
        "=allowed|=disallowed": "movementRestrictionType",
        "some unit?": "productionPerXTerritories",
        "int? technology+": "techs",
        "int? player+": "atWarPlayers",
        f"player player {_RELATION} limit?": "relationship",
        "limit =currentRound|=allRounds": "destroyedTUV",
        "player|~any player|~any ~any ~currentRound|span territory+": "battle",
        "count unit|=any|=ANY+": "unitPresence",
    },
    {name: form for name, form in _CONDITIONS.items() if name != "chance"},
)
_TRIGGER = _options(
    {
        "condition|blank+": "trigger",
        "bool": "usedThisRound",
        "int": "uses resourceCount",
        "text+": "notification victory unitProperty territoryProperty playerProperty relationshipTypeProperty "
        "territoryEffectProperty",
        "=before|=after text": "when",
        "frontier": "frontier",
        "frontier -rule": "productionRule",
        "technology+": "tech",
        "text -technology+": "availableTech",
        "int? territory unit+": "placement",
        "int? territory|~all unit|~all+": "removeUnits",
        "int? unit+": "purchase",
        "resource": "resource",
        "-support+": "support",
        f"player player {_RELATION}|=any relationship": "relationshipChange",
        _FIRES: "activateTrigger",
        "territory|~all player|~any player bool text*": "changeOwnership",
        "unit+": "unitType",
        "territory+": "territories",
        "player+": "players",
        "relationship+": "relationshipTypes",
        "effect+": "territoryEffects",
        "text =UnitAttachment|=UnitSupportAttachment": "unitAttachmentName",
        "text =TerritoryAttachment|=CanalAttachment": "territoryAttachmentName",
        "text =PlayerAttachment|=RulesAttachment|=TriggerAttachment|=TechAttachment|=PoliticalActionAttachment"
        "|=UserActionAttachment": "playerAttachmentName",
        "text =RelationshipTypeAttachment": "relationshipTypeAttachmentName",
        "text =TerritoryEffectAttachment": "territoryEffectAttachmentName",
    },
    _CONDITIONS,
)
_ACTION = _options(
    {
        "text+": "text",
        "int": "costPU attemptsPerTurn attemptsLeftThisTurn",
        "int resource": "costResources",
        "player+": "actionAccept",
    },
    _CONDITIONS,
)
_UNIT = _options(
    {
        "bool": "isAir isSea canBlitz isKamikaze canNotMoveDuringCombatMove isInfrastructure canBombard isSub canEvade "
        "isFirstStrike canMoveThroughEnemies canBeMovedThroughByEnemies isDestroyer artillery artillerySupportable "
        "isSuicide isSuicideOnAttack isSuicideOnDefense isSuicideOnHit chooseBestRoll isCombatTransport isAirTransport "
        "isAirTransportable isLandTransport isLandTransportable isAAforCombatOnly isAAforBombingThisUnitOnly "
        "isAAforFlyOverOnly isRocket mayOverStackAA damageableAA isStrategicBomber canIntercept "
        "requiresAirbaseToIntercept canEscort canAirBattle canProduceUnits canBeDamaged canDieFromReachingMaxDamage "
        "isConstruction canScramble isAirBase isFactory isAA isAAmovement isTwoHit canRetreatOnStalemate",
        "int": "movement attack defense bombard unitSupportCount attackRolls defenseRolls transportCapacity "
        "transportCost carrierCapacity carrierCost maxAAattacks maxRoundsAA attackAAmaxDieSides "
        "offensiveAttackAAmaxDieSides bombingMaxDieSides bombingBonus airDefense airAttack canProduceXUnits maxDamage "
        "maxOperationalDamage constructionsPerTerrPerTypePerTurn maxConstructionsPerTypePerTerr blockade "
        "canOnlyBePlacedInTerritoryValuedAtX maxScrambleDistance maxScrambleCount maxInterceptCount "
        "whenCapturedSustainsDamage",
        "count": "attackAA offensiveAttackAA",
        "some": "hitPoints",
        "limit": "tuv maxBuiltPerPlayer",
        "int|bool": "isMarine",
        "text+": "typeAA constructionType",
        "unit+": "canNotTarget canNotBeTargetedBy targetsAA willNotFireIfPresent bombingTargets requiresUnits "
        "requiresUnitsToMove",
        "unit|~all|~none+": "canInvadeOnlyFrom",
        "count resource": "fuelCost fuelFlatCost",
        "int resource": "createsResourcesList",
        "count unit": "createsUnitsList",
        "some unit": "consumesUnits",
        f"count {_WHOSE}": "movementLimit attackingLimit placementLimit",
        "territory|effect+": "unitPlacementRestrictions unitPlacementOnlyAllowedIn",
        "int? unit*": "repairsUnits",
        "int unit+": "givesMovement",
        "=BY|=FROM? player+": "destroyedWhenCapturedBy destroyedWhenCapturedFrom",
        "int bool unit": "whenHitPointsDamagedChangesInto whenHitPointsRepairedChangesInto",
        "player|=any player|=any bool unit int unit|int*": "whenCapturedChangesInto",
        "player+": "canBeCapturedOnEnteringBy",
        "player|bool+": "canBeGivenByTerritoryTo",
        "count count =unitsMayNotLandOnCarrier|=unitsMayNotLeaveAlliedCarrier text?": "whenCombatDamaged",
        "=canBlitz unit": "receivesAbilityWhenWith",
        "=none|=canOnlyPlaceInOriginalTerritories+": "special",
    }
)
_TERRITORY = _options(
    {
        "bool": "originalFactory isImpassable convoyRoute navalBase airBase kamikazeZone blockadeZone",
        "int": "production productionOnly unitProduction",
        "int|bool": "victoryCity",
        "player": "capital originalOwner",
        "player+": "captureUnitOnEnteringBy",
        "player|bool+": "changeUnitOwners",
        "player player": "whenCapturedByGoesTo",
        "territory|blank+": "convoyAttached",
        "effect+": "territoryEffect",
        "int resource text*": "resources",
    }
)
_PLAYER = _options(
    {
        "bool": "giveUnitControlInAllTerritories destroysPUs immuneToBlockade",
        "int": "vps captureVps retainCapitalNumber retainCapitalProduceNumber",
        "player|bool+": "giveUnitControl",
        "player+": "captureUnitOnEnteringBy shareTechnology helpPayTechCost",
        "count resource": "suicideAttackResources",
        "unit+": "suicideAttackTargets",
        f"count {_WHOSE} unit|~all+": "placementLimit movementLimit attackingLimit",
    }
)
# The names by which the game's own technologies go, in a file and on the screen.
TECHNOLOGIES = {
    "superSub": "Super subs",
    "jetPower": "Jet Power",
    "shipyards": "Shipyards",
    "aARadar": "AA Radar",
    "longRangeAir": "Long Range Aircraft",
    "heavyBomber": "Heavy Bomber",
    "improvedArtillerySupport": "Improved Artillery Support",
    "rocket": "Rockets Advance",
    "paratroopers": "Paratroopers",
    "increasedFactoryProduction": "Increased Factory Production",
    "warBonds": "War Bonds",
    "mechanizedInfantry": "Mechanized Infantry",
    "industrialTechnology": "Industrial Technology",
    "destroyerBombard": "Destroyer Bombard",
}
_ABILITY = _options(
    {
        "bool": "airborneForces",
        "int": "minimumTerritoryValueForProductionBonus repairDiscount warBondDiceSides warBondDiceNumber "
        "rocketDistance rocketNumberPerTerritory airborneDistance",
        "int unit": "attackBonus defenseBonus movementBonus radarBonus airAttackBonus airDefenseBonus productionBonus "
        "rocketDiceNumber airborneCapacity attackRollsBonus defenseRollsBonus bombingBonus tuvBonus",
        "unit+": "airborneTypes airborneBases",
        "unit text+": "unitAbilitiesGained",
        "text unit+": "airborneTargettedByAA",
    }
)
CLASSES: Mapping[str, Mapping[str, str]] = {
    "TerritoryAttachment": _TERRITORY,
    "UnitAttachment": _UNIT,
    "RulesAttachment": _RULES,
    "TriggerAttachment": _TRIGGER,
    "PlayerAttachment": _PLAYER,
    "TechAbilityAttachment": _ABILITY,
    "TechAttachment": _options({"int": "techCost", "bool": " ".join(TECHNOLOGIES)}),
    "PoliticalActionAttachment": _options({"player player relationship": "relationshipChange"}, _ACTION),
    "UserActionAttachment": _options({_FIRES: "activateTrigger"}, _ACTION),
    "CanalAttachment": _options(
        {
            "text+": "canalName",
            "territory+": "landTerritories",
            "unit|~all|~none+": "excludedUnits",
            "bool": "canNotMoveThroughDuringCombatMove",
        }
    ),
    "UnitSupportAttachment": _options(
        {
            "unit+": "unitType",
            "player+": "players",
            "int": "bonus number",
            "bool": "impArtTech",
            "int? text": "bonusType",
            "~allied|~enemy+": "faction",
            "~offence|~defence+": "side",
            "~roll|~strength|~AAroll|~AAstrength+": "dice",
        }
    ),
    "TerritoryEffectAttachment": _options(
        {
            "int unit+": "combatDefenseEffect combatOffenseEffect",
            "decimal unit+": "movementCostModifier",
            "unit+": "noBlitz unitsNotAllowed",
        }
    ),
    "RelationshipTypeAttachment": _options(
        {
            "~war|~allied|~neutral": "archeType",
            "text+": "canMoveLandUnitsOverOwnedLand canMoveAirUnitsOverOwnedLand canLandAirUnitsOnOwnedLand "
            "canTakeOverOwnedTerritory",
            "=true|=false|=default": "alliancesCanChainTogether isDefaultWarPosition givesBackOriginalTerritories "
            "canMoveIntoDuringCombatMove canMoveThroughCanals rocketsCanFlyOver",
            "int|=default =flat|=percentage?": "upkeepCost",
        }
    ),
}
# How the name of an attachment has to begin, for a trigger to change it.
PREFIXES = {
    "UnitAttachment": ("unitAttachment",),
    "UnitSupportAttachment": ("supportAttachment",),
    "TerritoryAttachment": ("territoryAttachment",),
    "CanalAttachment": ("canalAttachment",),
    "PlayerAttachment": ("playerAttachment",),
    "RulesAttachment": ("rulesAttachment", "objectiveAttachment", "conditionAttachment"),
    "TriggerAttachment": ("triggerAttachment",),
    "TechAttachment": ("techAttachment",),
    "PoliticalActionAttachment": ("politicalActionAttachment",),
    "UserActionAttachment": ("userActionAttachment",),
    "RelationshipTypeAttachment": ("relationshipTypeAttachment",),
    "TerritoryEffectAttachment": ("territoryEffectAttachment",),
}
DELEGATES = (
    *("Battle", "BidPlace", "BidPurchase", "EndRound", "EndTurn", "Init", "Initialization", "Move", "NoAirCheckPlace"),
    *("NoPUEndTurn", "NoPUPurchase", "Place", "Politics", "Purchase", "RandomStart", "SpecialMove", "TechActivation"),
    *("Technology", "UserAction"),
)
_RENAMED = {
    "isparatroop": "isAirTransportable",
    "isinfantry": "isLandTransportable",
    "ismechanized": "isLandTransportable",
    "occupiedterrof": "originalOwner",
    "isimpassible": "isImpassable",
    "turns": "rounds",
}


def current_name(written: str) -> str:
    """An option's name as the game looks it up: today's, and with a small first letter."""
    return _RENAMED.get(written.lower(), written[:1].lower() + written[1:])
