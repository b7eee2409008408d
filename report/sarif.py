"""The result of `check` as SARIF 2.1.0, which editors and code review tools show beside the source."""

from pathlib import Path
from urllib.parse import quote

from ..model.findings import Finding
from ..model.source import Place
from ..model.witness import Witness
from ..queries.common.results import CheckResult, ClaimResult
from .as_json import Json
from .claims import caveats, headline
from .findings import unchecked_words
from .witness import witness_lines


def sarif(result: CheckResult, version: str) -> Json:
    results = [*map(_finding, result.findings), *(_claim(each) for each in result.claims if each.status())]
    rules = [{"id": id} for id in dict.fromkeys(each["ruleId"] for each in results)]
    notes = [
        {"level": "warning", "message": {"text": f"Not fully searched: {unchecked_words(each)}"}}
        for each in result.unchecked
    ]
    run = {
        "tool": {"driver": {"name": "ruleproof", "version": version, "rules": rules}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notes}],
        "columnKind": "unicodeCodePoints",
        "results": results,
    }
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}


def _finding(finding: Finding) -> Json:
    result = _result(
        finding.code, finding.severity, f"{finding.message} {finding.advice}", finding.place, finding.witness
    )
    return result | ({"suppressions": [{"kind": "inSource", "justification": finding.reason}]} if finding.known else {})


def _claim(claim: ClaimResult) -> Json:
    verdict = "fails" if claim.verdict == "fails" else f"is {claim.verdict}"
    answer = f": {headline(claim)}" if claim.value is not None else ""
    text = " ".join((f"The claim {claim.id} {verdict}{answer}.", *caveats(claim)))
    level = "warning" if claim.verdict == "unknown" else "error"
    return _result(f"claim-{claim.verdict}", level, text, claim.place, claim.witness)


def _result(rule: str, level: str, text: str, place: Place, witness: Witness | None) -> Json:
    lines = [text.strip(), *(witness_lines(witness, 0) if witness else ())]
    path = Path(place.file)
    location: Json = {"artifactLocation": {"uri": path.as_uri() if path.is_absolute() else quote(path.as_posix())}}
    if place.line:
        column = {"startColumn": place.column} if place.column and not place.cell else {}
        location["region"] = {"startLine": place.line, **column}
    message = f"Cell {place.cell}: " * bool(place.cell) + "\n".join(lines)
    return {"ruleId": rule, "level": level, "message": {"text": message}, "locations": [{"physicalLocation": location}]}
