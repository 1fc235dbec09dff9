// Usage: node report.cjs CHROMIUM PAGE.html...   (run by .ci/browser)
const { basename, join } = require("node:path");
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");

const WIDTHS = [320, 1024, 1280];
const QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];

/** Runs in the page. Returns what sticks out, and the text that misses WCAG's AA contrast. */
function inspect() {
  const channels = (colour) => colour.match(/[\d.]+/g).map(Number);
  const luminance = (colour) => {
    const [r, g, b] = channels(colour).map((c) => (c <= 10 ? c / 3294 : ((c / 255 + 0.055) / 1.055) ** 2.4));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b;
  };
  const background = (element) => {
    const colour = getComputedStyle(element).backgroundColor;
    return channels(colour)[3] === 0 && element.parentElement ? background(element.parentElement) : colour;
  };
  const faults = [];
  const root = document.documentElement;
  if (root.scrollWidth > root.clientWidth) faults.push(`the page scrolls sideways, to ${root.scrollWidth}px`);
  for (const element of document.querySelectorAll("body *")) {
    const hasText = [...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
    const box = element.getBoundingClientRect();
    if (!hasText || box.width <= 1) continue;
    const name = `<${element.localName}> "${element.textContent.slice(0, 40)}"`;
    // A card clips what overflows it, so the page's own width would not show it.
    const edge = (element.closest(".card") ?? root).getBoundingClientRect().right;
    if (box.right > edge + 1 || element.scrollWidth > element.clientWidth + 1) faults.push(`${name} overflows`);
    const shades = [getComputedStyle(element).color, background(element)].map((colour) => luminance(colour) + 0.05);
    const contrast = Math.max(...shades) / Math.min(...shades);
    if (contrast < 4.5) faults.push(`${name} has a contrast of ${contrast.toFixed(2)}`);
  }
  const walker = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    if (walker.currentNode.parentElement.closest("code")) continue;
    // A path may break anywhere, also at its date.
    for (const figure of walker.currentNode.data.matchAll(/(?<![/-])\d{4}-\d\d-\d\d|[≈≥]?\$[\d,.]*\d/g)) {
      const range = new Range();
      range.setStart(walker.currentNode, figure.index);
      range.setEnd(walker.currentNode, figure.index + figure[0].length);
      if (range.getClientRects().length > 1) faults.push(`${figure[0]} breaks across lines`);
    }
  }
  if ([...document.querySelectorAll("h1 .figure")].some((figure) => getComputedStyle(figure).display !== "inline")) {
    faults.push("a figure breaks the headline");
  }
  if (document.querySelector("main [title]")) faults.push("a tooltip needs a mouse");
  if (document.querySelector("main script, img, iframe, object, [src]")) faults.push("text has become markup");
  const isDark = luminance(background(document.body)) < 0.5;
  if (isDark !== matchMedia("(prefers-color-scheme: dark)").matches) faults.push("the colour scheme is ignored");
  return faults;
}

const shownJobs = (page) => page.locator(".job:visible").evaluateAll((rows) => rows.map((row) => row.dataset.name));

/** Sorting, filtering and links, with the keyboard alone. Returns what does not hold. */
async function use(page) {
  const faults = [];
  const expect = (holds, claim) => holds || faults.push(`not so: ${claim}`);
  const first = await shownJobs(page);
  const tabTo = async (selector) => {
    for (let presses = 0; presses < 60; presses++) {
      await page.keyboard.press("Tab");
      if (await page.evaluate((selector) => document.activeElement.matches(selector), selector)) return;
    }
    faults.push(`the keyboard does not reach ${selector}`);
  };
  await tabTo("#find");
  await page.keyboard.type("rat");
  expect(String((await shownJobs(page)).sort()) === "freight-rates", "typing filters by name");
  expect(!(await page.locator(".total").isVisible()), "the total is hidden with some of its rows");
  await page.locator("#find").clear();
  await tabTo("#show");
  await page.keyboard.type("blocked");
  expect(String(await shownJobs(page)) === "manifest-filer", "a state filters");
  await page.keyboard.press("Home");
  await tabTo('button[value="Name"]');
  await page.keyboard.press("Enter");
  expect(String(await shownJobs(page)) === String([...first].sort()), "a title sorts by name");
  await tabTo('button[value="State"]');
  await page.keyboard.press("Enter");
  expect((await shownJobs(page))[0] === "manifest-filer", "a title sorts by state, the worst first");
  await tabTo('button[value="Spent"]');
  for (const direction of [1, -1]) {
    await page.keyboard.press("Space");
    const cells = await page.locator('.job [data-column="Spent"]').allTextContents();
    const amounts = cells.map((cell) => parseFloat(cell.replace(/[^\d.]/g, ""))).filter((amount) => !isNaN(amount));
    const sorted = [...amounts].sort((a, b) => direction * (b - a));
    expect(new Set(amounts).size > 3 && String(amounts) === String(sorted), `a title sorts by cost, in direction ${direction}`);
  }
  await page.keyboard.press("Space");
  expect(String(await shownJobs(page)) === String(first), "a third press brings the first order back");
  await tabTo(".job > summary");
  await page.keyboard.press("Enter");
  expect(await page.locator(".detail").first().isVisible(), "a row opens");
  await tabTo(".log > summary");
  await page.keyboard.press("Enter");
  expect(await page.locator(".log blockquote").first().isVisible(), "a run opens to show its log");
  await page.locator(".todo .title a").nth(1).press("Enter");
  expect(await page.locator(".job:target .detail").isVisible(), "a thing to do leads to its job");
  const links = await page.locator("a").evaluateAll((all) => all.map((link) => link.getAttribute("href")));
  for (const link of new Set(links.filter((link) => link.startsWith("#")))) {
    expect((await page.locator(`[id="${link.slice(1)}"]`).count()) === 1, `${link} leads somewhere`);
  }
  const source = /^http:\/\/127\.0\.0\.1:9\/acme\/[\w-]+($|\/blob\/[0-9a-f]{40}\/)/;
  const outward = links.filter((link) => !link.startsWith("#"));
  expect(outward.length > 50 && outward.every((link) => source.test(link)), "runs and passages link to their sources");
  await page.setViewportSize({ width: 1024, height: 400 });
  await page.locator(".job").nth(4).evaluate((row) => row.scrollIntoView());
  expect(Math.abs((await page.locator(".titles").boundingBox()).y) < 1, "the column titles stay in view");
  return faults;
}

/** Options, a budget, and what a reload keeps. Returns what does not hold. */
async function plan(page) {
  const faults = [];
  const expect = (holds, claim) => holds || faults.push(`not so: ${claim}`);
  const amounts = async () => [...(await page.locator("#outcome").textContent()).matchAll(/\$([\d,.]*\d)/g)].map((it) => Number(it[1].replace(/,/g, "")));
  const commands = async () => (await page.locator("#commands").textContent()).split("\n").filter(Boolean);
  const row = page.locator(".job").first();
  await row.evaluate((row) => (row.open = true));
  const [first, second] = [0, 1].map((at) => row.locator(".option input").nth(at));
  await first.press("Space");
  await second.press("Space");
  const [after, now] = await amounts();
  expect(!(await first.isChecked()), "a job takes one option at a time");
  expect(Math.abs(now - after - (await second.getAttribute("data-saves"))) < 0.011, "a tick takes its saving off the total");
  expect(String(await commands()) === (await second.getAttribute("data-command")), "a tick gives its command");
  expect(await row.locator(".replay").first().isVisible(), "an option has its strip");
  await page.locator("#advised").press("Enter");
  const advised = await page.locator(".todo .command").allTextContents();
  expect((await commands()).every((line) => advised.includes(line)) && (await commands()).length > 0, "the advice can be ticked");
  await page.locator("#budget").fill(String(Math.floor(now / 4)));
  expect((await amounts())[0] <= now / 4, "a budget is met");
  await page.locator("#sort").selectOption("Name");
  await page.locator("#show").selectOption("scheduled");
  const seen = async () => String([await shownJobs(page), await commands(), await page.locator(".job[open]").count(), await page.locator("#budget").inputValue()]);
  const before = await seen();
  await page.reload();
  expect((await seen()) === before, "a reload keeps the order, the filter, the open rows and the ticks");
  await page.locator("#sort").selectOption("");
  await page.locator("#show").selectOption("");
  return faults;
}

/** The overview has no script. Returns what does not hold. */
async function survey(page) {
  const dollars = (text) => Number(text.match(/\$([\d,.]*\d)/)?.[1].replace(/,/g, "") ?? 0);
  const column = (title) => page.locator(`td[data-title="${title}"]`).allTextContents();
  const sum = (figures) => figures.reduce((sum, figure) => sum + figure, 0);
  const effects = (await page.locator(".todo .title").allTextContents()).map(dollars);
  const [headline, text] = [await page.locator("h1").textContent(), await page.locator("main").innerText()];
  const claims = {
    "the headline counts what is listed": effects.length > 10 && parseInt(headline) === effects.length,
    "the dearest comes first": effects.every((usd, at) => at === 0 || usd <= effects[at - 1]),
    "the repositories' savings add up": Math.abs(sum((await column("Can save")).map(dollars)) - dollars(headline)) < 0.011,
    "their things to do add up": sum((await column("To do")).map(Number)) === effects.length,
    "a fleet that has stopped is a thing to do": text.includes("Restart or remove"),
    "each thing has its command": (await page.locator(".todo .command").count()) === effects.length,
    "what was left out is named": text.includes("acme/lost failed") && text.includes("given twice"),
  };
  return Object.keys(claims).filter((claim) => !claims[claim]).map((claim) => `not so: ${claim}`);
}

const isOverview = (file) => basename(file) === "overview.html";

async function readWithoutScripts(browser, file) {
  const page = await (await browser.newContext({ javaScriptEnabled: false })).newPage();
  await page.goto(pathToFileURL(file).href);
  if (isOverview(file)) return survey(page);
  await page.locator(".job > summary").first().press("Enter");
  const claims = {
    "the things to do show": await page.locator(".todo").isVisible(),
    "every job shows": (await page.locator(".job:visible").count()) === (await page.locator(".job").count()),
    "a row opens": await page.locator(".detail").first().isVisible(),
    "the charts show": await page.locator(".job .runs").first().isVisible(),
    "no dead control shows": (await page.locator("input:visible, select:visible, button:visible").count()) === 0,
    "the options show": await page.locator(".option .replay").first().isVisible(),
  };
  return Object.keys(claims).filter((claim) => !claims[claim]).map((claim) => `not so with scripts off: ${claim}`);
}

async function check(page, file) {
  const url = pathToFileURL(file).href;
  const faults = [];
  await page.route((asked) => asked.href !== url, (route) => route.abort());
  page.on("request", (request) => request.url() === url || faults.push(`it asks for ${request.url()}`));
  // A request that the page's own policy blocks shows up only here.
  page.on("console", (message) => faults.push(`the console says: ${message.text()}`));
  await page.goto(url);
  // The keyboard's tour knows the demo's jobs.
  if (await page.locator("#job-freight-rates").count()) faults.push(...(await use(page)));
  if (!isOverview(file)) faults.push(...(await plan(page)));
  await page.evaluate(() => scrollTo(0, 0));
  for (const open of isOverview(file) ? [false] : [false, true]) {
    await page.evaluate((open) => document.querySelectorAll("details").forEach((row) => (row.open = open)), open);
    for (const colorScheme of ["light", "dark"]) {
      for (const width of WIDTHS) {
        const view = `${basename(file, ".html")}-${colorScheme}-${width}${open ? "-open" : ""}`;
        await page.emulateMedia({ colorScheme });
        await page.setViewportSize({ width, height: 800 });
        faults.push(...(await page.evaluate(inspect)).map((fault) => `${view}: ${fault}`));
        const folder = process.env.SCREENSHOTS;
        if (folder) await page.screenshot({ path: join(folder, `${view}.png`), fullPage: true });
      }
    }
  }
  return faults;
}

async function main([executablePath, ...files]) {
  const browser = await chromium.launch({ executablePath, args: QUIET });
  try {
    for (const file of files) {
      const faults = [...(await check(await browser.newPage(), file)), ...(await readWithoutScripts(browser, file))];
      console.log(`${basename(file)}: ${faults.length ? ["FAILED", ...faults].join("\n  ") : "ok"}`);
      if (faults.length) process.exitCode = 1;
    }
  } finally {
    await browser.close();
  }
}

main(process.argv.slice(2));
