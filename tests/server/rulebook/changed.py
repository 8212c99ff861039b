"""An organiser's own text, prizes and scoring, to go above a quiz bowl file's tracks."""

OWN = """\
rules = '''
# Eligibility
No **sharing**. <script>alert(1)</script> [Run](javascript:alert(2)) ![a](https://example.org/a.png)
'''
prizes = [{ award = "Winner, Tiny", prize = "<b>$500</b>" }]
[scoring]
base = 17
penalty = 4
bonus_part = 2.5
classes = [{ name = "tiny", cap = 12_345_678 }, { name = "open" }]
[human_rules]
wrong_buzz = -2
[limits.tiny]
call_seconds = 7.5
"""
