"""What a figure measures, by its heading or by a label in its row."""

from parity_lab.importer import pay
from parity_lab.importer.cells import words
from parity_lab.importer.cells.words import Words

_HEADCOUNT = Words("headcount hc *bestand effectif*")


def measure_of(label: str) -> str | None:
    """None where the label does not say, as "Part-time" does not."""
    if words.PERCENT.occur_in(label) and not pay.names_pay(label):
        return "percent"
    if words.PAY.occur_in(label) and pay.names_pay(label):
        return "pay"
    if words.PROMOTE.occur_in(label):
        return "other" if Words("out from").occur_in(label) else "promotions"
    if words.PART.occur_in(label) and not words.FTE.occur_in(label):
        return (
            "hires"
            if Words("hires joiners").occur_in(label)
            else "leavers"
            if Words("leavers").occur_in(label)
            else None
        )
    if Words("opening start begin* anfang* debut inici*").occur_in(label):
        return "other"
    if _HEADCOUNT.occur_in(label):
        return "headcount"
    kinds = {"hires": words.HIRE, "leavers": words.LEAVE, "fte": words.FTE}
    return next((measure for measure, said in kinds.items() if said.occur_in(label)), None)
