"""What to call a scope, which is one level, the senior levels or the whole institution."""

from parity_lab.study.institution import AT_ALL, AT_SENIOR, Institution


def usual_scope(institution: Institution) -> int:
    """Return the scope that is shown by default: Senior, or All if there is only one level."""
    return AT_SENIOR if len(institution.levels) > 1 else AT_ALL


def scope_names(institution: Institution) -> dict[int, str]:
    """Return the label of each scope that a reader can choose, the default first."""
    names = institution.level_names
    if len(names) == 1:
        return {AT_ALL: "Whole institution"}
    pooled = {AT_SENIOR: f"Senior: {senior_levels(institution)}", AT_ALL: "Whole institution"}
    return pooled | {i: f"{name} (level)" if name in pooled.values() else name for i, name in enumerate(names)}


def senior_levels(institution: Institution) -> str:
    lowest, *above = institution.level_names[institution.first_senior :]
    return f"{lowest} and above" if above else lowest


def where(institution: Institution, scope: int) -> str:
    """Return a scope as a phrase, such as "overall", "in senior levels" or "at Director level"."""
    if scope < 0:
        return "overall" if scope == AT_ALL else "in senior levels"
    name = institution.levels[scope].name
    return f"at {name}" if "level" in name.lower() else f"at {name} level"


def posts(institution: Institution, scope: int) -> str:
    """Return a scope's posts as a phrase, such as "senior posts" or "Director posts"."""
    return {AT_SENIOR: "senior posts", AT_ALL: "all posts"}.get(scope) or f"{institution.levels[scope].name} posts"
