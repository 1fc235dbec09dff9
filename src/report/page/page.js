// Sorts and filters the table of jobs, and adds up the options that a reader ticks. Without it, the page shows every
// job and option in the order of what to do first.
(() => {
  const list = document.querySelector(".rows");
  if (!list) return;
  const WORST_FIRST = ["failing", "blocked", "stopped", "idle", "unknown", "working"];
  const rows = [...list.children];
  const total = document.querySelector(".total");
  const [find, show, sort, count] = ["find", "show", "sort", "count"].map((id) => document.getElementById(id));
  let direction = 1;
  const amount = (row) => parseFloat(row.querySelector(`[data-column="${sort.value}"]`).textContent.replace(/[^\d.]/g, ""));
  const order = (a, b) => {
    if (!sort.value) return 0;
    if (sort.value === "Name") return direction * a.dataset.name.localeCompare(b.dataset.name);
    if (sort.value === "State") return direction * (WORST_FIRST.indexOf(a.dataset.state) - WORST_FIRST.indexOf(b.dataset.state));
    // A figure that is not known comes last, in either direction.
    return Number.isFinite(amount(b)) - Number.isFinite(amount(a)) || direction * (amount(b) - amount(a)) || 0;
  };
  const update = () => {
    for (const row of rows) {
      const isKind = !show.value || row.dataset.is.split(" ").includes(show.value);
      row.hidden = !(isKind && row.dataset.name.includes(find.value.trim().toLowerCase()));
    }
    list.append(...[...rows].sort(order));
    const shown = rows.filter((row) => !row.hidden).length;
    count.value = shown < rows.length ? `${shown} of ${rows.length} shown` : "";
    // A total under fewer rows would not be their sum.
    if (total) total.hidden = shown < rows.length;
    for (const button of document.querySelectorAll(".titles button")) {
      button.setAttribute("aria-pressed", button.value === sort.value);
      button.classList.toggle("reversed", direction < 0);
    }
    remember();
  };

  const [planner, budget, outcome, losses, commands] = ["planner", "budget", "outcome", "losses", "commands"].map((id) => document.getElementById(id));
  const boxes = [...document.querySelectorAll(".option input")];
  const ticked = () => boxes.filter((box) => box.checked);
  const dollars = (usd) => usd.toLocaleString("en-US", { style: "currency", currency: "USD" });
  const addUp = () => {
    if (!planner) return;
    const sum = (field) => ticked().reduce((sum, box) => sum + Number(box.dataset[field] ?? 0), 0);
    const edits = ticked().filter((box, at, all) => all.findIndex((other) => other.value === box.value) === at);
    const [now, after] = [0, sum("saves")].map((saved) => Math.max(planner.dataset.usd - saved, 0));
    const cost = now > 0 ? ` A month costs about ${dollars(after)}, down from ${dollars(now)}.` : "";
    const missed = budget?.value && after > Number(budget.value) + 0.005 ? " No changes reach that budget." : "";
    const count = `${edits.length} ${edits.length === 1 ? "change saves" : "changes save"} ${Math.round(sum("runs"))} runs a month.`;
    outcome.value = (edits.length ? count + cost : "No option is ticked.") + missed;
    const loss = (box) => `${box.dataset.job}: ${box.closest(".option").querySelector(box.dataset.command ? ".loses" : ".how").textContent}`;
    losses.replaceChildren(...ticked().map((box) => Object.assign(document.createElement("li"), { textContent: loss(box) })));
    commands.textContent = edits.flatMap((box) => box.dataset.command ?? []).join("\n");
    commands.hidden = !commands.textContent;
    remember();
  };
  const tick = (edits) => {
    for (const box of boxes) box.checked = edits.includes(box.value) && !box.disabled;
    addUp();
  };
  const tickByHand = (edits) => {
    if (budget) budget.value = "";
    tick(edits);
  };
  for (const box of boxes) {
    box.hidden = false;
    // Savings add up only with one change to a job. A chain's edit is to all its members.
    box.addEventListener("input", () => {
      const jobs = boxes.filter((it) => it.value === box.value).map((it) => it.dataset.job);
      const replaced = boxes.filter((it) => jobs.includes(it.dataset.job)).map((it) => it.value);
      const others = ticked().map((it) => it.value).filter((edit) => !replaced.includes(edit));
      tickByHand(box.checked ? [...others, box.value] : others);
    });
  }
  budget?.addEventListener("input", () => {
    const ladder = [[Number(planner.dataset.usd), []], ...JSON.parse(planner.dataset.ladder)];
    tick(budget.value ? (ladder.find(([usd]) => usd <= Number(budget.value)) ?? ladder.at(-1))[1] : []);
  });
  document.getElementById("advised")?.addEventListener("click", () => tickByHand(boxes.filter((box) => "advised" in box.dataset).map((box) => box.value)));
  document.getElementById("clear")?.addEventListener("click", () => tickByHand([]));

  // The history's own state survives a reload, and needs no storage.
  const fields = [find, show, sort, budget].filter(Boolean);
  const remember = () => {
    const opened = rows.filter((row) => row.open).map((row) => row.id);
    history.replaceState({ values: fields.map((field) => field.value), direction, opened, edits: ticked().map((box) => box.value) }, "");
  };
  const before = history.state;
  if (before) {
    fields.forEach((field, at) => (field.value = before.values[at] ?? ""));
    rows.forEach((row) => (row.open = before.opened.includes(row.id)));
    direction = before.direction;
  }
  for (const row of rows) row.addEventListener("toggle", remember);
  addEventListener("hashchange", remember);

  for (const title of document.querySelectorAll("[data-sorts]")) {
    const button = Object.assign(document.createElement("button"), { value: title.dataset.sorts });
    button.append(...title.childNodes);
    // A second press reverses the order, and a third brings the first order back.
    button.addEventListener("click", () => {
      if (sort.value !== button.value) [sort.value, direction] = [button.value, 1];
      else if (direction > 0) direction = -1;
      else sort.value = "";
      update();
    });
    title.append(button);
  }
  const open = (hash) => {
    const row = rows.find((row) => hash === `#${encodeURI(row.id)}`);
    if (!row) return;
    if (row.hidden) {
      find.value = show.value = "";
      update();
    }
    row.open = true;
  };
  for (const link of document.querySelectorAll('a[href^="#job-"]')) link.addEventListener("click", () => open(link.hash));
  sort.addEventListener("input", () => (direction = 1));
  for (const control of [find, show, sort]) control.addEventListener("input", update);
  document.querySelector(".controls").hidden = false;
  if (planner) planner.hidden = false;
  tick(before?.edits ?? []);
  update();
  if (!before) open(location.hash);
})();
