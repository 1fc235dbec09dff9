// Sorts and filters the table of jobs. Without it, the page shows every job in the order of what to do first.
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
  };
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
  update();
  open(location.hash);
})();
