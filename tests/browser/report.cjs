// Usage: node report.cjs CHROMIUM PAGE.html...   (run by .ci/browser)
const { basename, join } = require("node:path");
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");

const WIDTHS = [320, 390, 1280];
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
  if (document.querySelector("script, img, iframe, object, [src]")) faults.push("text has become markup");
  const isDark = luminance(background(document.body)) < 0.5;
  if (isDark !== matchMedia("(prefers-color-scheme: dark)").matches) faults.push("the colour scheme is ignored");
  return faults;
}

async function check(page, file) {
  const url = pathToFileURL(file).href;
  const faults = [];
  await page.route((asked) => asked.href !== url, (route) => route.abort());
  page.on("request", (request) => request.url() === url || faults.push(`it asks for ${request.url()}`));
  // A request that the page's own policy blocks shows up only here.
  page.on("console", (message) => faults.push(`the console says: ${message.text()}`));
  await page.goto(url);
  await page.locator("summary").first().click();
  if (!(await page.locator(".detail").first().isVisible())) faults.push("a row does not open");
  for (const open of [false, true]) {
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
      const faults = await check(await browser.newPage(), file);
      console.log(`${basename(file)}: ${faults.length ? ["FAILED", ...faults].join("\n  ") : "ok"}`);
      if (faults.length) process.exitCode = 1;
    }
  } finally {
    await browser.close();
  }
}

main(process.argv.slice(2));
