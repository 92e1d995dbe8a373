"""The works that the model and its presets draw on. Those marked `via_paper` are cited as the paper lists them."""

from typing import NamedTuple


class Reference(NamedTuple):
    authors: str
    year: int
    title: str
    outlet: str
    address: str
    used_for: str
    via_paper: bool = False


# fmt: off
REFERENCES = (
    Reference(
        "Momennejad, I., Sinclair, S., & Cikara, M.", 2019,
        "Computational Justice: Simulating Structural Bias and Interventions", "", "https://doi.org/10.1101/776211",
        "the meetings",
    ),
    Reference(
        "Momennejad, I., Sinclair, S., & Cikara, M.", 2019, "CompJust",
        "The paper's code, as of December 2019 and December 2020", "https://github.com/idamomen/CompJust",
        "two of the three rule sets",
    ),
    Reference(
        "", 2017, "The Mathematics of Gender Bias", "Blog post, June", "https://agileroundup.blogspot.com/2017/06/",
        "the promotion ladder",
    ),
    Reference(
        "Australian Public Service Commission", 2022, "December 2022 data release", "Tables 11, 51 and 66", "",
        "the track record, and the size of the drift",
    ),
    Reference(
        "Czopp, A. M., & Monteith, M. J.", 2003,
        "Confronting prejudice (literally): reactions to confrontations of racial and gender bias",
        "Personality & Social Psychology Bulletin, 29(4), 532–544", "https://doi.org/10.1177/0146167202250923",
        "what objecting costs an ally", via_paper=True,
    ),
    Reference(
        "Gent, I.", 2013, "The Petrie Multiplier: Why an Attack on Sexism in Tech is NOT an Attack on Men", "Blog post",
        "http://blog.ian.gent/2013/10/the-petrie-multiplier-why-attack-on.html", "the Petrie multiplier",
        via_paper=True,
    ),
    Reference(
        "Lazega, E.", 2001, "The Collegial Phenomenon", "Book", "", "the spread of ties in a network",
    ),
    Reference(
        "Munger, K.", 2017, "Tweetment Effects on the Tweeted: Experimentally Reducing Racist Harassment",
        "Political Behavior, 39(3), 629–649", "https://doi.org/10.1007/s11109-016-9373-5",
        "what an objection teaches", via_paper=True,
    ),
    Reference(
        "Petrie, K.", 2013, "Attack on sexism not an attack on men", "The Scotsman",
        "https://www.scotsman.com/news/opinion/attack-on-sexism-not-an-attack-on-men-1-3209552",
        "the Petrie multiplier", via_paper=True,
    ),
    Reference(
        "Rasinski, H. M., Geers, A. L., & Czopp, A. M.", 2013,
        "“I Guess What He Said Wasn't That Bad”: Dissonance in Nonconfronting Targets of Prejudice",
        "Personality and Social Psychology Bulletin, 39(7), 856–869", "https://doi.org/10.1177/0146167213484769",
        "what silence teaches", via_paper=True,
    ),
    Reference(
        "Swim, J. K., & Hyers, L. L.", 1999,
        "Excuse Me—What Did You Just Say?!: Women's Public and Private Responses to Sexist Remarks",
        "Journal of Experimental Social Psychology, 35(1), 68–88", "https://doi.org/10.1006/jesp.1998.1370",
        "how often targets object", via_paper=True,
    ),
    Reference(
        "Swim, J. K., Hyers, L. L., Cohen, L. L., & Ferguson, M. J.", 2001,
        "Everyday sexism: Evidence for its incidence, nature, and psychological impact from three daily diary studies",
        "Journal of Social Issues, 57(1), 31–53", "https://doi.org/10.1111/0022-4537.00200",
        "how often allies object", via_paper=True,
    ),
)
# fmt: on
