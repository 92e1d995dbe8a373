"""What headings and values are called: chiefly in English, German, French and Spanish."""

import re
import unicodedata
from collections.abc import Iterable

from parity_lab.importer.cells import key, plain
from parity_lab.importer.table import Column


def tokens(text: str) -> list[str]:
    """Return lower-case words without accents or footnote marks. JobLevel and job_level give the same."""
    text = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z]|ID\b)", " ", plain(text[:300]))
    text = re.sub(r"(?i)salariée?s", "salarie", text)  # without their accent, French staff would be salaries
    return re.findall(
        r"[^\W\d_]+|\d+|%", re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
    )


class Words:
    """Whole words to look for in a heading or a value. In a word, * stands for any letters."""

    def __init__(self, words: str) -> None:
        self._words = words
        self._pattern = "|".join(words.replace("*", r"\w*").split())

    def __or__(self, other: "Words") -> "Words":
        return Words(f"{self._words} {other._words}")

    def __contains__(self, token: str) -> bool:
        return bool(re.fullmatch(self._pattern, token))

    def occur_in(self, text: str) -> bool:
        return any(token in self for token in tokens(text))

    def make_up(self, text: str, *fillers: "Words") -> bool:
        """Return whether the text says this and nothing else, as "Job level" does and "Level of English" does not."""
        allowed = (self, _JOINERS, *fillers)
        return self.occur_in(text) and all(any(token in own for own in allowed) for token in tokens(text))

    def heading(self, columns: Iterable[Column], *fillers: "Words") -> list[Column]:
        """Return the columns whose headings these words make up."""
        return [column for column in columns if self.make_up(column.name, *fillers)]


_JOINERS = Words("of the in at on as to per is has de del du da do d l der des am")
STAFF = Words(
    "employee* emp ee employment staff people person persons personnel personal personen personas personnes pers "
    "worker* mitarbeiter* beschaftigte* empleado* salarie"
)
WOMEN = Words(
    "woman women female* fem weibl* frau frauen* damen femme femmes feminin* mujer* femenin* mulher* donn[ae] "
    "vrouw* kvinn* kobiet*"
)
MEN = Words(
    "man men male males masc* mannl* maennl* mann manner* maenner* herren homme* hombre* varon* home[mn]s? uom[oi]*"
    " mezczyzn*"
)
OTHER = Words(
    "other others nonbinary binary nb divers diverse undeclared undisclosed unknown unspecified trans* intersex "
    "autre autres otro otros otra sonstige andere unbekannt"
)
GENDER = Words("gender sex geschlecht sexe genre sexo genero sesso geslacht kon kjonn koen sukupuoli płec")
LEVEL = Words(
    "level* joblevel grade band rank *stufe *ebene tarifgruppe entgeltgruppe rang *niveau nivel grado rango livello"
    " qualifica schaal niva poziom"
)
JOB = Words(
    "category position role title job seniority tier step echelon categorie poste categoria puesto cargo funktion "
    "laufbahn functie befattning stanowisko occupation*"
)
TOTAL = Words(
    "total* subtotal all both overall sum insgesamt gesamt* grand *summe zusammen alle ensemble tous totaux ambos tod*s"
)
COUNT = Words("count counts headcount hc freq* anzahl *bestand effectif* plantilla cantidad")
MAYBE_COUNT = STAFF | Words("n no number* num value post nombre numero")
PERCENT = Words("% percent* pct share proportion *anteil prozent pourcentage porcentaje rate ratio *quote")
FTE = Words(
    "fte ftes wte vza vzae vollzeitaquivalent* beschaftigungsgrad pensum etp sysselsattningsgrad activit[ey] jornada"
)
HOURS = Words("hours hrs *stunden heures horas")
PART_TIME = Words("part pt teilzeit partiel parcial")
AVERAGE = Words("mean median average avg durchschnitt* mittel* moyen* medi[ao] promedio")
MEASUREMENT = Words(
    "bonus* age alter edad tenure years service score rating eval* change rank* *bewertung dienstjahre note"
)
THOUSANDS = Words("000 000s 1000 thousands? k tausend tsd teur milliers miles")
NAME = Words("*name names surname nom prenom nombre apellido* initials")
OF_A_PERSON = STAFF | Words(
    "first last given family full preferred legal payroll unique hr user record e n o work address"
)
EMAIL = Words("e?mail")
IDENTIFIER = Words("id number no nr num ref code *nummer matric[uo]l* numero")
TRAIT = Words(
    "white black asian ba?me minorit* disab* ethni* etnia race raza racial hispanic indigenous age alter* edad "
    "behinder* handicap discapacidad religio* orientation lgbt* nationalit* veteran"
)
WORKPLACE = Words(
    "division* department* dept abteilung bereich departamento service site location office region country city "
    "standort faculty school unit team organi[sz]ation company entity cent(er|re|ro) branch store plant kostenstelle "
    "etablissement campus function business"
)
BIRTH = Words("birth* born dob geburt* naissance nacimiento nascimento")
CURRENCY = Words("currency ccy *wahrung devise moneda divisa")
BONUS = Words(
    "bonus* commission* incentive* overtime longevity allowance* *pramie* prime primes variable bono* bonificacion"
)
GROSS = Words("total gross brut* gesamt*")
PAY = Words(
    "salary salaries pay income wage* earnings compensation ctc *gehalt *entgelt *lohn *vergutung *verdienst "
    "salaire* remunera* salario sueldo retribu* stipendio ral *salaris *slon lon wynagrodzenie"
)
ASIDE = WORKPLACE | TRAIT | BIRTH | CURRENCY | BONUS | NAME | JOB | LEVEL | Words(
    "educat* tenure* degree skill* satisfaction engagement performance rating review* appraisal training stock "
    "security "
    "clearance visa permit probation absence marital married single citizen* union travel remote shift exempt flsa "
    "note* comment* basis frequency manager supervisor promot* contract* vertrag* type pattern time *zeit salary pay"
)  # fmt: skip
"""What a column can be about that says nothing of whether a person has left."""
HIRE = Words(
    "hire* hiring join* start* recruit* entrant* intake from "
    "eintritt* *einstell* zugang* embauche* entree* alta altas ingreso* admissao appoint* assunzione anstallnings* "
    "zatrudnienia"
)
REHIRE = Words("rehire* wiedereintritt* reingreso")
LEAVE = Words(
    "left leaver* leaving exit* terminat* termd resign* quit retired dismiss* departure* departed separat* attrition "
    "ceas* deceased redundan* former inactive inaktiv inactif inactivo "
    "austritt* ausgetreten ausgeschieden abgang* sorti* depart departs parti baja bajas salida* cese* despid* "
    "deslig* cessazione slutdatum zwolnienia"
)
END = Words("end ended until to expiry last term retirement relieving *ende bis fin")
PROMOTE = Words("promot* beforder* ascenso* promocion*")
ACTIVE = Words("acti[vfe]* akt[iy]* attiv* ativ* current employed present serving still")
IN_POST = ACTIVE | Words(
    "full part time term fixed permanent temporary regular exempt leave absence maternity parental sabbatical "
    "probation* seconded secondment contractor casual ft pt vollzeit teilzeit *befristet elternzeit cdi cdd"
)
WAITING = Words("future pending prehire offer onboarding")
NOT = Words("not no non nicht ex")
STATUS = Words("*status state statut etat estado situation situacion")
DATE = Words("date* *datum fecha dt data day year")
YEAR = Words(
    "year yr fy period date quarter month snapshot asof *jahr stichtag stand zeitraum monat quartal datum "
    "annee periode mois trimestre ano anio periodo mes fecha"
)
OF_A_REPORT = Words("fiscal financial report* reference ref academic census calendar time data export* extract*")
PERIODS = {
    "year": Words("year* annual* annum pa salaried jahr* annuel* anual* ctc"),
    "month": Words("month* monat* mensuel* mois mensual* mes mensile maand* manad* miesieczn*"),
    "fortnight": Words("fortnight* biweekly"),
    "week": Words("week* woche* hebdo* semanal*"),
    "day": Words("day daily tag* jour* diari*"),
    "hour": Words("hour hourly stunde stundenlohn horaire hora"),
}
_YES, _NO = Words("yes y true 1 x ja j oui o si s sim wahr vrai"), Words("no n false 0 nein non nao falsch faux")
_NOT_GIVEN = re.compile(
    "|n a|na|nan|null|none|blank|unknown|not (reported|known|stated|specified|declared)|un(reported|specified|declared|"
    "disclosed|assigned)|prefer not to (say|answer|disclose)|declined?( to .*)?|missing|withheld|redacted|"
    "no (level|grade|answer)|unbekannt|(keine|ohne) angabe|k a|leer|inconnu|non renseigne|desconocido|no consta|"
    "sin especificar"
)
_OF_WHICH = re.compile(r"(of (which|whom)|thereof|o w|incl|including|davon|darunter|dar|dont|de l[oa]s (cuales|que))\b")
_OF_A_TOTAL = LEVEL | GENDER | WOMEN | MEN | COUNT | STAFF | Words("grades sexes genders general responsibility sub")

# Lowest first. A title takes the rank of the last line that it matches.
_TITLES = (
    "interns?|trainees?|apprentices?|praktikant(en)?|stagiaires?|becarios?",
    "entry|graduates?|juniors?|assistants?|administrative|clerks?",
    "staff|analy?i?st[ae]?s?|employees?|mitarbeiter|sachbearbeit(er|ung)|employes?|empleados?|postdocs?|ic",
    "associates?|professionals?|specialists?|consultants?|mid|lecturers?|referent(en)?|techniciens?",
    "seniors?",
    "leads?|leaders?|supervisors?|teamleiter|teamleitung",
    "managers?|management|cadres?|gerentes?|abteilungsleiter|abteilungsleitung",
    "heads?|principals?|readers?",
    "dire[ck]?tor(s|en|es)?|directeurs?|bereichsleit(er|ung)",
    "vps?|vice president|professors?|professoren",
    "svps?|evps?|partners?",
    "executives?|execs?|c suite|c level|chief|ceo|board|vorstand|geschaftsfuhrung|dirigeants?|direction|directivos?",
)
_MODIFIERS = {"assistant": -0.4, "junior": -0.4, "associate": -0.2, "deputy": -0.2, "senior": 0.3, "sr": 0.3}


def title_rank(name: str) -> float | None:
    """Return how senior a job title sounds, or None if it has no known word."""
    found = tokens(name)
    ranks = [rank for rank, titles in enumerate(_TITLES) if re.search(rf"\b({titles})\b", " ".join(found))]
    return ranks[-1] + (_MODIFIERS.get(found[0], 0) if len(found) > 1 else 0) if ranks else None


def may_be_total(text: str) -> bool:
    """Return whether a label may be a total, as "All workers" and "Sales overall" may, but not "All other"."""
    found = tokens(text)
    return bool(found) and (found[0] in TOTAL or found[-1] in TOTAL) and not OTHER.occur_in(text)


def is_total(text: str) -> bool:
    """Return whether a label can only be a total, unlike "Total Rewards Manager"."""
    return TOTAL.make_up(text, _OF_A_TOTAL)


def is_of_which(text: str) -> bool:
    """Return whether a label announces a part of the row before it."""
    return bool(_OF_WHICH.match(" ".join(tokens(text))))


def yes_or_no(text: str) -> bool | None:
    word = " ".join(tokens(key(text)))
    return True if word in _YES else False if word in _NO else None


def is_not_given(text: str) -> bool:
    return bool(_NOT_GIVEN.fullmatch(" ".join(tokens(text))))


def genders_of(texts: list[str], heading: str = "") -> dict[str, str | None]:
    """Return whom each value or heading is about: women, men or other. Under "female", yes is women.

    Whole words count, as "female" holds "male". A letter counts only beside F or W: M may be Mujer, and D Damen.
    """
    letters = {"f": "women", "w": "women", "m": "men", "h": "men", **dict.fromkeys("xduo", "other")}
    found = {text: _gender_in(text) for text in texts}
    if (marked := _gender_in(heading)) in ("women", "men") and None not in map(yes_or_no, filter(None, texts)):
        return {text: "women" if bool(yes_or_no(text)) == (marked == "women") else "men" for text in texts}
    spelt = {text: letters.get(re.sub(r"[\W\d_]", "", text).lower()) for text in texts}
    has_women = "women" in [*found.values(), *spelt.values()]
    return {text: found[text] or (spelt[text] if has_women else None) for text in texts}


def _gender_in(text: str) -> str | None:
    women, men = WOMEN.occur_in(text), MEN.occur_in(text)
    if women != men:
        return "women" if women else "men"
    return "other" if not women and (OTHER.occur_in(text) or (text and is_not_given(text))) else None


def holds_genders(column: Column) -> bool:
    if len(column.sample) > 12 or TRAIT.occur_in(column.name):
        return False
    found = list(genders_of(column.sample, column.name).values())
    return (GENDER.occur_in(column.name) and not _gender_in(column.name)) or (
        {"women", "men"} <= set(found) and found.count(None) <= len(found) / 2
    )
