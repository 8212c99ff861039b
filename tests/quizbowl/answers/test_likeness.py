import pytest


@pytest.mark.parametrize(
    ("answer", "guess"),
    [
        ("Łódź", "lodz"),
        ("CafÃ© Society", "Café Society"),
        ("π", "pi"),
        ("B♭ major", "B-flat major"),
        ("C#", "C sharp"),
        ("Barnes & Noble", "Barnes and Noble"),
        ("N.A.T.O.", "NATO"),
        ("North Atlantic Treaty Organization", "NATO"),
        ("waterfall", "water fall"),
        ("Mount Kenya", "Mt. Kenya"),
        ("World War I", "First World War"),
        ("World War II", "WW2"),
        ("Pius XII", "Pius the Twelfth"),
        ("1917", "nineteen seventeen"),
        ("101 Dalmatians", "One Hundred and One Dalmatians"),
        ("10,000", "ten thousand"),
        ("0.5", ".50"),
        ("knives", "knife"),
        ("cacti", "cactus"),
        ("mice", "mouse"),
        ("spermatia", "spermatium"),
        ("sulfur", "sulphur"),
        ("hemoglobin", "haemoglobin"),
        ("5 kg", "five kilograms"),
        ("£2bn", "£2 billion"),
        ("vertices", "vertex"),
        ("stoicism", "Stoic"),
        ("Gandhi", "Ghandi"),
        ("Dostoevsky", "Dostoyevsky"),
        ("photosynthesis", "photosynthesys"),
        ("Gödel", "Goedel"),
        ("Sweden", "Swedish"),
        ("Corinth", "Corinthian"),
        ("3 million", "3,000,000"),
        ("one half", "1/2"),
        ("Kenya", "Kenya 🇰🇪"),
        ("!", "!"),
        ("-2", "negative two"),
        ("United States", "U.S."),
        ("United States of America", "U.S.A."),
    ],
)
def test_another_way_of_writing_the_answer_is_accepted(rule, answer, guess):
    assert rule(f"{{{answer}}}", guess).verdict == "accept"


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Iran", "Iraq"),
        ("Niger", "Nigeria"),
        ("Niger", "Nigerian"),
        ("A*", "A"),
        ("H2O", "H2O2"),
        ("Gambia", "Zambia"),
        ("Slovakia", "Slovenia"),
        ("Prussia", "Russia"),
        ("India", "indium"),
        ("Manet", "Monet"),
        ("nitrate", "nitrite"),
        ("Sulfate", "Sulfite"),
        ("ethane", "methane"),
        ("neutron", "neuron"),
        ("afferent", "efferent"),
        ("absorption", "adsorption"),
        ("hypertonic", "hypotonic"),
        ("reflection", "refraction"),
        ("communism", "community"),
        ("organ", "organism"),
        ("NO2", "N2O"),
        ("Cl-", "Cl"),
        ("A major", "A minor"),
        ("A major", "major"),
        ("X", "10"),
        ("1/2", "12"),
        ("1960s", "1960"),
        ("World War I", "World War II"),
        ("On the Road", "The Road"),
    ],
)
def test_a_neighbour_is_not_a_misspelling(rule, one, other):
    assert rule(f"{{{one}}}", other).verdict == "reject"
    assert rule(f"{{{other}}}", one).verdict == "reject"


def test_a_surname_has_no_plural(rule):
    assert rule("Ansel {Adams}", "Adam").verdict == "reject"


@pytest.mark.parametrize("guess", ["W. Faulkner", "Bill Faulkner", "William Cuthbert Faulkner"])
def test_given_names_may_be_shortened_or_added_to(rule, guess):
    assert rule("William {Faulkner}", guess).verdict == "accept"


def test_initials_may_run_together(rule):
    assert rule("Alan Alexander {Milne}", "AA Milne").verdict == "accept"
    assert rule("Alan Alexander {Milne}", "CR Milne").verdict == "reject"
