"""What headers and cells are called, in English, German, French and Spanish.

Words only propose. Arithmetic outranks them, and whatever rests on them alone is recorded as a guess.
"""

import re
import unicodedata

FOOTNOTE_MARK = r"(?i:\s*(?:[⁰¹²³⁴-⁹⁽⁾ᵃ-ᶻ†‡]+|\[note[^\]]{0,9}\]))"


def tokens(text: str) -> list[str]:
    """Return lower-case words without accents or footnote marks. JobLevel and job_level give the same."""
    text = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z]|ID\b)", " ", re.sub(FOOTNOTE_MARK, "", text[:300]))
    text = re.sub(r"(?i)salariée?s", "salarie", text)  # without their accent, French staff would be salaries
    plain = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
    return re.findall(r"[^\W\d_]+|\d+|%", plain)


def key(text: str) -> str:
    """Return what two spellings of one value share: all but case, spacing, end marks and trailing zeros."""
    plain = unicodedata.normalize("NFKC", re.sub(FOOTNOTE_MARK, "", text)).casefold()
    plain = " ".join(plain.split())
    return re.sub(r"^(\d+)[.,]0+$", r"\1", plain.rstrip(".* ") or plain)


class Words:
    """A list of whole words to match in a header or a cell. In a word, * stands for any letters."""

    def __init__(self, words: str) -> None:
        self._words = words
        self._pattern = re.compile("|".join(words.replace("*", r"\w*").split()))

    def __or__(self, other: "Words") -> "Words":
        return Words(f"{self._words} {other._words}")

    def __contains__(self, token: str) -> bool:
        return bool(self._pattern.fullmatch(token))

    def occur_in(self, text: str) -> bool:
        return any(token in self for token in tokens(text))

    def make_up(self, text: str, filler: "Words | None" = None) -> bool:
        """Return whether the text says this and nothing else, as "Job level" does and "Level of English" does not."""
        found = tokens(text)
        rest = [token for token in found if token not in self and token not in _JOINERS]
        return any(token in self for token in found) and all(filler and token in filler for token in rest)


_JOINERS = Words("of the in at on as to per is has de del du d l der des am")
STAFF = Words(
    "employee* emp employment staff people person persons personnel personal personen personas personnes pers "
    "worker* mitarbeiter* beschaftigte* empleado* salarie"
)

WOMEN = Words("woman women female* fem weibl* frau frauen* femme femmes feminin* mujer mujeres femenin*")
MEN = Words("man men male males masc* mannl* maennl* mann manner* maenner* homme hommes hombre hombres varon*")
OTHER = Words(
    "other others nonbinary binary nb divers diverse undeclared undisclosed unknown unspecified "
    "autre autres otro otros otra sonstige andere unbekannt"
)
TRAIT = Words("white black asian ba?me minorit* disab*")
NAME = Words("name surname nachname vorname nom prenom nombre apellido*")
BONUS = Words("bonus* commission* incentive* *pramie* prime primes variable bono* bonificacion")
CURRENCY = Words("currency ccy *wahrung devise moneda divisa")
DATE = Words("date* *datum fecha dt")
BIRTH = Words("birth* born dob geburt* naissance nacimiento")
GENDER = Words("gender sex geschlecht sexe genre sexo genero")
LEVEL = Words(
    "level* joblevel grade band rank seniority tier *stufe *ebene tarifgruppe entgeltgruppe rang *niveau echelon "
    "nivel grado rango"
)
JOB = Words("category position role title job categorie poste categoria puesto cargo funktion")
LEVEL_FILLER = (
    STAFF | JOB | Words("pay salary compensation career management responsibility current name desc* code no number")
)

TOTAL = Words(
    "total* subtotal all both overall sum insgesamt gesamt* *summe zusammen alle ensemble tous totaux ambos tod*s"
)
COUNT = STAFF | Words(
    "count counts headcount hc n number* num value freq* anzahl *bestand effectif* plantilla nombre cantidad numero"
)
PERCENT = Words("% percent* pct share proportion *anteil prozent pourcentage porcentaje rate ratio *quote")
FTE = Words("fte ftes wte vza vzae vollzeitaquivalent* beschaftigungsgrad etp equivalent*")
AVERAGE = Words("mean median average avg durchschnitt* mittel* moyen* medi[ao] promedio")
NOT_A_COUNT = AVERAGE | Words("id age bonus tenure years hours score rating change alter edad")
PART = Words(
    "time *zeit temps tiempo jornada contra* vertrag* permanent tempora* ft pt fixed *befristet* cdi cdd site location "
    "office region country company faculty department dept division unit team age ethnic* race standort abteilung "
    "bereich service etablissement departamento centro"
)
ASIDE = PART | TRAIT | CURRENCY | Words(
    "educat* degree skill* satisfaction engagement performance rating review* training stock security clearance "
    "visa permit probation absence marital married single veteran citizen* national* hispanic union overtime "
    "travel remote shift exempt flsa entity city note* comment* religio* basis frequency"
)  # fmt: skip
"""What a column can be about that says nothing of a person's level, or of whether they have left."""

HIRE = Words(
    "hire* hiring join* start* recruit* entrant* intake "
    "eintritt* *einstell* zugang* embauche* entree* alta altas ingreso*"
)
LEAVE = Words(
    "left leaver* leaving exit* terminat* termd resign* quit retire* dismiss* departure* departed separat* "
    "attrition ceas* deceased redundan* former "
    "austritt* ausgetreten ausgeschieden abgang* sorti* depart departs parti baja bajas salida* cese* despid*"
)
LEAVE_ALONE = LEAVE | Words("term terms termed")
"""These mean leaving only where they make up the whole text, as "Term date" does and "Term time" does not."""
END = Words("end ended until expiry last *ende bis fin")
PROMOTE = Words("promot* beforder* ascenso* promocion*")
ACTIVE = Words("acti[vfe]* akt[iy]* attiv* ativ* current employed present serving")
NOT = Words("not no non nicht ex")
STATUS = Words("*status state statut etat estado situation situacion")
_YES, _NO = Words("yes y true 1 x ja j oui o si s wahr vrai"), Words("no n false 0 nein non falsch faux")
IDENTIFIER = Words("id number no nr num ref code *nummer matricul* numero")
PAY = Words(
    "salary salaries pay income wage* earnings compensation ctc *gehalt *entgelt *lohn *vergutung *verdienst "
    "brutto salaire* remunera* salario sueldo retribu*"
)

PERIOD = Words(
    "year yr fy period date quarter month snapshot asof *jahr stichtag stand zeitraum monat quartal datum "
    "annee periode mois trimestre ano anio periodo mes fecha"
)
PERIOD_FILLER = Words("fiscal financial report* reference ref academic census calendar time data export* extract*")

_NOT_GIVEN = re.compile(
    "|n a|na|nan|null|none|blank|unknown|not (reported|known|stated|specified|declared)|un(reported|specified|"
    "declared|disclosed|assigned)|prefer not to say|missing|no (level|grade)|unbekannt|(keine|ohne) angabe|k a|leer|"
    "inconnu|non renseigne|desconocido|no consta|sin especificar"
)
_OF_WHICH = re.compile(r"(of (which|whom)|thereof|o w|incl|including|davon|darunter|dar|dont|de l[oa]s (cuales|que))\b")
_TOTAL_OF = LEVEL | GENDER | WOMEN | MEN | COUNT | Words("grand grades sexes genders general responsibility sub")
_REMARK = re.compile(
    r"(sources?|notes?|quelle|stand|fuente|nota|exported|generated|printed|created|report|page|end of)\b"
    r"|[©*_#¹²³]|[-–—]( |$)|[(\[]?\w[)\]] \w+ \w",
    re.I,
)


def is_total(text: str) -> bool:
    """Return whether a label may be a total, as "All workers" and "Sales overall" may, but not "All other"."""
    found = tokens(text)
    return bool(found) and (found[0] in TOTAL or found[-1] in TOTAL) and not OTHER.occur_in(text)


def is_plainly_total(text: str) -> bool:
    """Return whether a label can only be a total, unlike "Total Rewards Manager"."""
    return TOTAL.make_up(text, _TOTAL_OF)


def is_of_which(text: str) -> bool:
    """Return whether a label announces a part of the row before it."""
    return bool(_OF_WHICH.match(" ".join(tokens(text))))


def yes_or_no(text: str) -> bool | None:
    word = " ".join(tokens(key(text)))
    return True if word in _YES else False if word in _NO else None


def is_not_given(text: str) -> bool:
    return bool(_NOT_GIVEN.fullmatch(" ".join(tokens(text))))


def is_remark(text: str) -> bool:
    return bool(_REMARK.match(text))


def is_woman_or_man(value: str) -> bool:
    word = " ".join(tokens(value))
    return word in WOMEN or word in MEN or word in ("f", "w", "m", "h")


def gender_in(heading: str) -> str | None:
    """Return whom a heading is about: women, men or other. Whole words only, since "female" contains "male"."""
    rest = [token for token in tokens(heading) if token not in PERCENT and not token.isdigit()]
    letter = rest[0] if len(rest) == 1 else ""
    women, men = letter in ("f", "w") or WOMEN.occur_in(heading), letter in ("m", "h") or MEN.occur_in(heading)
    if women != men:
        return "women" if women else "men"
    other = letter in ("x", "d") or OTHER.occur_in(heading) or (bool(rest) and is_not_given(heading))
    return "other" if other and not women else None
