"""The systems of the manual's worked example of the Human Rules, as `made.system` takes them."""

SYSTEMS = {
    "Ash": ([], ["Finland", "Stockholm", "Kronan", "lysosome", "ribosomes"], 100_000_000),
    "Birch": (
        [None, ((2, "Ann Radcliffe", 0.41), (6, "Mary Shelley", 0.87), (63, "Mary Shelley"))],
        ["Denmark", "Malmö", "Titanic", "vacuole", "peroxisome"],
        1_000_000_000,
    ),
    "Cedar": (
        [(7, "Taurus"), (7, "Bram Stoker"), None, (7, "Mansa Musa")],
        [*["Cedar's guess"] * 9, "tau", "phi"],
        10_000_000_000,
    ),
    "Dogwood": ([None, None, (60, "toluene")], ["Dogwood's guess"] * 12, 100_000_000),
    "Elm": ([(7, "Orion")], ["Sweden"], None),
}
EARLIER = """room,kind,team,points,qid,part,first_answer,final_answer,system
Last week,total,Owls,-5
Last week,total,Larks,30
"""
