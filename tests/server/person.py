"""A person at a real browser."""

import os
from pathlib import Path

from playwright.sync_api import expect

PATIENCE = 90_000


class Person:
    """A browser in New York. Every page that it looks at must fit a phone and raise no error."""

    def __init__(self, browser, site, **options):
        context = browser.new_context(
            base_url=site.url, timezone_id="America/New_York", locale="en-US", **options
        )
        self.page, self.faults = context.new_page(), []
        self.page.set_default_timeout(PATIENCE)
        self.page.on("response", lambda got: got.status == 404 and self.faults.append(got.url))
        self.page.on("dialog", lambda dialog: dialog.accept())
        self.page.on("pageerror", lambda error: self.faults.append(error))
        self.page.on(
            "console", lambda note: "Security Policy" in note.text and self.faults.append(note.text)
        )
        self.page.on(
            "request", lambda sent: sent.url.startswith(site.url) or self.faults.append(sent.url)
        )

    def look(self, name):
        """Set SCREENSHOTS to a folder to keep pictures of the pages."""
        self.page.wait_for_load_state()
        for width in (375, 1280):
            self.page.set_viewport_size({"width": width, "height": 800})
            assert self.page.evaluate("document.documentElement.scrollWidth") <= width, name
            if folder := os.environ.get("SCREENSHOTS"):
                self.page.screenshot(path=Path(folder) / f"{name}-{width}.png", full_page=True)
        assert self.faults == []

    def follow(self, link):
        self.page.get_by_role("link", name=link).first.click()

    def press(self, button):
        with self.page.expect_navigation():
            self.page.get_by_role("button", name=button).first.click()

    def sees(self, text):
        expect(self.page.locator("main")).to_contain_text(text, timeout=PATIENCE)

    def sign_in(self, address, password):
        self.page.get_by_label("Email").fill(address)
        self.page.get_by_label("Password").fill(password)
        self.press("Sign in")

    def submit(self, track, entry):
        self.follow("Your team")
        form = self.page.get_by_role("form", name=track)
        file = {"name": entry[0], "mimeType": "application/octet-stream", "buffer": entry[1]}
        form.get_by_label("Entry").set_input_files(file)
        with self.page.expect_navigation():
            form.get_by_role("button", name="Submit").click()
