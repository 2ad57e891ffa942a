from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.test_commands import GAMEKIT, serving


@pytest.mark.full
def test_the_manuals_game_is_played_with_gamekit_play(lab, tmp_path):
    nim = Path(__file__).parents[1] / "nim.py"
    with serving([*GAMEKIT, "play", "nim", "--module", str(nim)], tmp_path) as address:
        lab.page.goto(address)
        for count, reply in ((2, "7 sticks are left"), (3, "3 sticks are left"), (3, "Seat 1 wins")):
            lab.page.get_by_role("button", name=f"Take {count}").click()
            expect(lab.page.locator("body")).to_contain_text(reply)
