"""What headers and cells are called, in English, German, French and Spanish."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Literal

Gender = Literal["women", "men", "other", "total"]


def tokens(text: str) -> list[str]:
    """Lower-case words without accents or footnote marks. JobLevel and job_level give the same."""
    text = re.sub(r"\[note[^\]]{0,9}\]", "", text[:300], flags=re.IGNORECASE)
    text = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z]|ID\b)", " ", text)
    plain = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
    return re.findall(r"[^\W\d_]+|\d+|%", plain)


def key(text: str) -> str:
    """What two spellings of one value have in common: all but case, spacing, a full stop and trailing zeros."""
    return re.sub(
        r"^(\d+)[.,]0+$", r"\1", " ".join(unicodedata.normalize("NFKC", text).casefold().split()).rstrip(". ")
    )


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def _phrases(phrases: str) -> frozenset[str]:
    return frozenset(phrase.strip() for phrase in phrases.split(","))


WOMEN = _set(
    "woman women female females fem weiblich weibl frau frauen femme femmes feminin feminine "
    "mujer mujeres femenino femenina"
)
MEN = _set(
    "man men male males masc mannlich maennlich mannl mann manner maenner homme hommes masculin masculine "
    "hombre hombres masculino varon varones"
)
OTHER = _set(
    "other others nonbinary binary nb diverse divers undeclared undisclosed unknown unspecified "
    "autre autres otro otros otra sonstige andere unbekannt"
)
TOTAL = _set(
    "total totals subtotal all both overall sum insgesamt gesamt gesamtergebnis summe zwischensumme zusammen alle "
    "ensemble tous totaux ambos todos todas totales"
)
PERCENT = _set("% percent percentage pct share proportion anteil prozent pourcentage part porcentaje rate ratio")
GENDER_HEADER = _set("gender sex geschlecht sexe genre sexo genero")
LEVEL_HEADER = _set(
    "level levels joblevel grade band rank seniority tier stufe ebene hierarchieebene karrierestufe rang "
    "niveau echelon nivel grado rango"
)
WEAK_LEVEL_HEADER = _set("category position role title job categorie poste categoria puesto cargo funktion")
COUNT = _set(
    "count counts headcount n number numbers num employees people persons staff workers total value freq frequency "
    "anzahl personen beschaftigte mitarbeiter effectif effectifs nombre cantidad numero personas empleados recuento"
)
COUNT_FILLER = _set("of employee head de der all obs")
NOT_A_COUNT = _set(
    "id age salary pay income wage bonus tenure years hours score rating education stock option satisfaction "
    "skill security clearance engagement mean median average alter gehalt salaire salario edad"
)
PERIOD = _set(
    "year yr fy period date quarter month snapshot asof jahr stichtag zeitraum monat quartal datum "
    "annee periode mois trimestre ano anio periodo mes fecha berichtsjahr"
)
PERIOD_FILLER = _set("as of at fiscal financial reporting report reference ref academic census calendar time data end")
MEASURES = _set("fte headcount percent percentage % vza etp")
_NOT_GIVEN = _phrases(
    ", n a, na, nan, null, none, blank, unknown, not reported, unreported, not known, not stated, not specified, "
    "unspecified, undeclared, not declared, undisclosed, prefer not to say, missing, unassigned, no level, no grade, "
    "unbekannt, keine angabe, ohne angabe, k a, leer, inconnu, non renseigne, desconocido, no consta, sin especificar"
)
_SUBJECTS = LEVEL_HEADER | GENDER_HEADER | COUNT | _set("grand grades sexes genders general responsibility sub")
_FOOTNOTE = re.compile(
    r"(sources?|notes?|quelle|stand|fuente|nota|exported|generated|printed|created|report|page|end of)\b|[©*_#]", re.I
)
_IDENTIFIER = re.compile(
    r"(employee|emp|staff|person|personnel|worker)? ?id|(employee|emp|staff|personnel) (number|no)|"
    r"personalnummer|matricule"
)


def has(text: str, vocabulary: frozenset[str]) -> bool:
    return not vocabulary.isdisjoint(tokens(text))


def only(text: str, vocabulary: frozenset[str], filler: frozenset[str]) -> bool:
    return has(text, vocabulary) and set(tokens(text)) <= vocabulary | filler


def is_total(text: str) -> bool:
    """ "Total", "All workers" and "Sales overall" are. "All other" is not."""
    found = tokens(text)
    return bool(found) and (found[0] in TOTAL or found[-1] in TOTAL) and OTHER.isdisjoint(found)


def is_plainly_total(text: str) -> bool:
    """Unlike "Total Rewards Manager", this can be nothing but a total."""
    return only(text, TOTAL, _SUBJECTS)


def is_not_given(text: str) -> bool:
    return " ".join(tokens(text)) in _NOT_GIVEN


def is_footnote(text: str) -> bool:
    return bool(_FOOTNOTE.match(text))


def is_identifier(header: str) -> bool:
    return bool(_IDENTIFIER.fullmatch(" ".join(tokens(header))))


def header_gender(header: str) -> Gender | None:
    """Whom a column of counts is about. Whole words only, since "female" contains "male"."""
    found = [re.sub("anteil$", "", word) for word in tokens(header)]
    letter = found[0] if len(set(found) - PERCENT) == 1 else ""
    women = letter in ("f", "w") or not WOMEN.isdisjoint(found)
    men = letter in ("m", "h") or not MEN.isdisjoint(found)
    if women != men:
        return "women" if women else "men"
    other = letter in ("x", "d") or not OTHER.isdisjoint(found) or (bool(found) and is_not_given(header))
    return "other" if other and not women else None


def is_percent(header: str) -> bool:
    return (has(header, PERCENT) and not has(header, _set("time"))) or "anteil" in header.casefold()


def is_woman_or_man(value: str) -> bool:
    word = " ".join(tokens(value))
    return word in WOMEN or word in MEN or word in ("f", "w", "m", "h")


def value_genders(values: Iterable[str]) -> dict[str, Gender | None]:
    """What each value in a gender column means, or None where that is not certain."""
    plain = {value: " ".join(tokens(value)) for value in values}
    seen = set(plain.values())
    # M is Male beside F or W, but Mujer beside H (hombre) or V (varón).
    m_is_male = bool(seen & ({"f", "w"} | WOMEN)) and not seen & {"h", "v", "hombre", "hombres", "varon"}

    def meaning(value: str, word: str) -> Gender | None:
        if word in WOMEN or word in ("f", "w"):
            return "women"
        if word in MEN or word == "h" or (word == "m" and m_is_male):
            return "men"
        if is_total(value) or word in ("persons", "t") or (has(value, WOMEN) and has(value, MEN)):
            return "total"
        return "other" if word in ("x", "d", "u", "o") or has(value, OTHER) or is_not_given(value) else None

    return {value: meaning(value, word) for value, word in plain.items()}
