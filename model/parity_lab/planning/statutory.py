"""A draft of the action plan that large UK employers publish, from the employer's own figures and targets.

It says what the figures are and what is planned. It never says what an action achieves, or that anything was done.
"""

from parity_lab.baselines.descriptions import mistakes_note
from parity_lab.diagnosis.returns import returns_sentence, standing_sentence
from parity_lab.output import Chapter, Point, Table, points
from parity_lab.planning.answer import targets_in_words
from parity_lab.study import (
    LISTED,
    PERCENT,
    WHOLE_PLAN,
    ListedAction,
    Statement,
    Study,
    distinct,
    listing,
    lower_first,
    mistaken,
    those_that_apply,
)

NARRATIVE_WORDS, ACTION_WORDS = 200, 100
STATUSES = {False: "New or in progress", True: "Embedded"}
NO_ADVICE = "This is a draft to check and reword. Parity Lab files nothing and gives no legal advice."
_FOLLOWED = {
    "Hiring": "the share of women among applicants and hires",
    "Promotion": "the share of women among those who move up",
    "Retention": "how many women and men leave",
    WHOLE_PLAN: "the share of women",
}


def statement_of(study: Study) -> Statement:
    """Return the study's draft. Until that is edited, it has those of the adopted plan's actions that are listed."""
    planned = distinct(action.what for action in (study.plan.actions if study.plan else ()))
    return study.statement or Statement(actions=tuple(ListedAction(name=name) for name in planned if name in LISTED))


def _target(study: Study) -> str:
    frame = study.plan.frame(study.baseline) if study.plan else study.baseline
    return f"We aim for {targets_in_words(study.targets[-1], frame)}. " if study.targets else ""


def drafted_narrative(study: Study) -> str:
    baseline, first = study.baseline, study.baseline.returns[0]
    then = ""
    if first.year != baseline.year and mistaken(baseline.returns).keys().isdisjoint([first.year, baseline.year]):
        then = f"In {first.year}, women were {PERCENT.show(first.women[-1])} of the top quarter. "
    return (
        f"{then}{returns_sentence(baseline)} {standing_sentence(baseline, 'our')} {_target(study)}"
        "We plan to check our progress against each year's return."
    )


def drafted_text(study: Study, action: ListedAction) -> str:
    intent = "" if action.embedded else f"We plan to {lower_first(action.name)}. "
    if action.is_for_menopause:
        return f"{intent}We intend to ask staff what support they need for the menopause, and to review this each year."
    latest, purpose = study.baseline.returns[-1], LISTED[action.name].purpose
    shares = listing([PERCENT.show(share) for share in latest.women])
    return (
        f"{intent}In {latest.year}, women were {shares} of our pay quarters, from the lowest to the highest. "
        f"{_target(study) if purpose == WHOLE_PLAN else ''}We intend to follow {_FOLLOWED[purpose]} by pay quarter."
    )


def still_needed(statement: Statement) -> list[str]:
    """Return what the service would still ask for."""
    counted = {action.is_for_menopause for action in statement.actions if not action.embedded}
    wanted = {
        "A new or in-progress action on the pay gap": False not in counted,
        "A new or in-progress action on the menopause, of which the model says nothing": True not in counted,
        f"A narrative of at most {NARRATIVE_WORDS} words": len(statement.narrative.split()) > NARRATIVE_WORDS,
        **{
            f"At most {ACTION_WORDS} words on “{own.name}”": len(own.text.split()) > ACTION_WORDS
            for own in statement.actions
        },
        "A link to your website and, for a private employer, a responsible person's name and job title": True,
    }
    return those_that_apply(wanted)


def statutory_chapter(study: Study) -> Chapter | None:
    statement = statement_of(study)
    if not (study.statement or (study.baseline.returns and statement.actions)):
        return None
    said = [
        Point(statement.narrative or drafted_narrative(study), "Narrative"),
        Point(f"{'; '.join(map(lower_first, still_needed(statement)))}.", "The service would still ask for"),
        *points(mistakes_note(study.baseline)),
    ]
    rows = [[own.name, STATUSES[own.embedded], own.text or drafted_text(study, own)] for own in statement.actions]
    table = Table(["Action", "Status", "Supporting text"], rows, prose=True)
    return Chapter("The statutory action plan", NO_ADVICE, said, table=table if rows else None)
