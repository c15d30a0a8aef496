"""Drives the reports and the phrase explorer in headless Chromium.

Usage: python tests/browser.py [EXAMPLES]

EXAMPLES is the folder of the built examples, by default the one that `cargo test` fills.
It needs the package `playwright`, and `chromium` on the PATH.
"""

import html
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, Page, expect, sync_playwright

ROOT = Path(__file__).resolve().parent.parent
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target"))
EXAMPLES = Path(sys.argv[1]) if len(sys.argv) > 1 else TARGET / "debug" / "examples"
LAPTOP, PHONE = 1280, 390
MARKUP = '</script></title><img src=x onerror="alert(1)">'

# Every text that leaves its figure or runs into another, and the page if it is wider than the screen.
LAYOUT_FAULTS = """() => {
  const faults = document.documentElement.scrollWidth > innerWidth ? ["the page is too wide"] : [];
  for (const svg of document.querySelectorAll("svg")) {
    const frame = svg.getBoundingClientRect();
    const texts = [...svg.querySelectorAll("text")].map((text) => [text, text.getBoundingClientRect()]);
    texts.forEach(([text, a], place) => {
      const name = `${svg.ariaLabel}: ${text.textContent}`;
      const excess = [frame.left - a.left, a.right - frame.right, frame.top - a.top, a.bottom - frame.bottom];
      if (Math.max(...excess) > 1.5) faults.push(`${name} is cut off`);
      for (const [other, b] of texts.slice(0, place)) {
        const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
        const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
        const leans = text.hasAttribute("transform") || other.hasAttribute("transform");
        if (across > 1 && down > 3 && !leans) faults.push(`${name} runs into ${other.textContent}`);
      }
    });
  }
  return faults;
}"""


def awkward_patents() -> str:
    """The bundled sample, with markup and long or non-ASCII text in its titles, labels and names."""
    # Reading strips markup, and markup that is escaped once. This reaches the pages as MARKUP.
    markup = html.escape(html.escape(MARKUP, quote=False), quote=False)
    lines = []
    for line in (ROOT / "src" / "sample" / "patents.jsonl").read_text(encoding="utf-8").splitlines():
        patent = json.loads(line)
        patent["title"] += f" {markup}"
        patent["label"] += f" Übertragung {markup}"
        patent["applicants"] = [f"{name} 株式会社 {markup}" for name in patent["applicants"]]
        patent["inventors"] = [f"{name} {markup}" for name in patent["inventors"]]
        lines.append(json.dumps(patent))
    return "\n".join(lines)


class InBrowser(unittest.TestCase):
    browser: Browser
    folder: Path
    patents: Path

    @classmethod
    def setUpClass(cls) -> None:
        chromium = shutil.which("chromium")
        assert chromium, "chromium is not on the PATH"
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.patents = cls.folder / "patents.jsonl"
        cls.patents.write_text(awkward_patents(), encoding="utf-8")
        playwright = cls.enterClassContext(sync_playwright())
        cls.browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])
        cls.addClassCleanup(cls.browser.close)

    def visit(self, address: str) -> Page:
        """Opens a page. The test fails on any error or alert, and on any request to another address."""
        page = self.browser.new_page(viewport={"width": LAPTOP, "height": 800})
        faults: list[Any] = []
        page.on("console", lambda message: faults.append(message.text) if message.type == "error" else None)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: faults.append(dialog.message))
        page.on("request", lambda sent: None if sent.url.startswith(address) else faults.append(sent.url))
        self.addCleanup(lambda: self.assertEqual(faults, []))
        self.addCleanup(page.close)
        page.goto(address)
        return page

    def report(self, example: str, *flags: str | Path) -> Page:
        out = self.folder / example
        command = [EXAMPLES / example, self.patents, "--out", out, *flags]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        page = self.visit((out / "report.html").as_uri())
        self.check_layout(page)
        return page

    def check_layout(self, page: Page) -> None:
        expect(page.locator("img")).to_have_count(0)
        for width in (PHONE, LAPTOP):
            page.set_viewport_size({"width": width, "height": 800})
            self.assertEqual(page.evaluate(LAYOUT_FAULTS), [], f"at {width} pixels")

    def test_align_leads_from_dots_and_cells_to_patents(self) -> None:
        page = self.report("align")
        page.locator("#map-by-topic circle").last.hover()
        expect(page.locator("#tip")).to_contain_text("SAMPLE-")
        expect(page.locator("#tip")).to_contain_text(MARKUP)

        page.locator("#map-by-category g[data-list]").first.locator("rect").hover()
        expect(page.locator("circle.picked")).to_have_count(20)

        cell = page.locator("#confusion [data-list]:has(rect[fill-opacity])").first
        count = int(cell.locator("text").text_content() or "")
        cell.click()
        expect(page.locator("dialog li")).to_have_count(count)
        expect(page.locator("dialog li").first).to_contain_text(MARKUP)
        expect(page.locator("img")).to_have_count(0)
        page.get_by_label("Close").click()
        expect(page.locator("dialog")).to_be_hidden()

    def test_a_topic_lists_its_patents(self) -> None:
        page = self.report("topics", "--topics", "40")
        row = page.locator("tbody tr").first
        row.locator("button").click()
        expect(page.locator("dialog li")).to_have_count(int(row.locator(".number").first.inner_text()))

    def test_similar_filters_patents_and_lists_neighbours(self) -> None:
        page = self.report("similar", "--top", "4")
        page.get_by_label("Filter these rows").fill("no such patent")
        expect(page.locator("tbody tr:visible")).to_have_count(0)
        page.get_by_label("Filter these rows").fill("sample-002")
        page.locator("tbody tr:visible button").first.click()
        expect(page.locator("dialog li")).to_have_count(4)

    def test_the_slider_of_find_reorders_terms(self) -> None:
        page = self.report("find", "--like", ROOT / "src" / "sample" / "papers.jsonl")
        terms = page.locator("[data-step]:visible tspan")
        page.locator(".slider input").fill("10")
        commonest = terms.all_text_contents()
        page.locator(".slider input").fill("0")
        expect(page.locator("output")).to_have_text("0.0")
        self.assertNotEqual(terms.all_text_contents(), commonest)

    def test_classify_and_phrases_draw_their_figures(self) -> None:
        expect(self.report("classify").locator("#calibration svg")).to_be_visible()
        expect(self.report("phrases").locator("#phrase-map svg")).to_be_visible()

    def test_the_explorer_searches_scrolls_and_keeps_favourites(self) -> None:
        command: list[str | Path] = [EXAMPLES / "phrases", self.patents, "--serve", "0"]
        server = self.enterContext(subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8"))
        self.addCleanup(server.terminate)
        addresses = (re.search(r"http://127\.0\.0\.1:\d+/", line) for line in server.stdout or [])
        page = self.visit(next(filter(None, addresses)).group())
        results, query = page.locator("#results li"), page.locator("#query")

        query.fill("vehicle")
        query.press("Enter")
        expect(page.locator("#status")).to_contain_text("Nearest to “vehicle")
        expect(page.locator("#panel svg")).to_be_visible()
        expect(page.locator("#panel")).to_contain_text(MARKUP)
        expect(results).to_have_count(40)
        self.check_layout(page)
        page.locator("#end").scroll_into_view_if_needed()
        expect(results.nth(79)).to_be_attached()
        phrases = results.locator(".phrase").all_text_contents()
        self.assertEqual(len(phrases), len(set(phrases)))

        results.nth(0).locator(".star").click()
        results.nth(1).locator(".phrase").click()
        expect(query).to_have_value(phrases[1])
        expect(page.locator("#panel h2")).to_have_text(phrases[1])

        page.reload()
        expect(page.locator("#favourites .phrase")).to_have_text([phrases[0]])
        with page.expect_download() as download:
            page.locator("#export").click()
        self.assertEqual(download.value.path().read_text(encoding="utf-8"), f'phrase\n"{phrases[0]}"\n')

        query.fill("<zzz>qqq</zzz>")
        query.press("Enter")
        expect(page.locator("#status")).to_contain_text("<zzz>qqq</zzz>")


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
