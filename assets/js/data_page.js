// The Data page: the open project's summary, or new files on their way to becoming a project.

import { oneAtATime, request } from "./api.js";
import { summaryOf } from "./data_summary.js";
import { toast } from "./dialogs.js";
import { byId, element, fill, number, pause, progressBar } from "./dom.js";
import { delivered } from "./outbox.js";
import { optionsForm } from "./reading_options.js";
import { on, state } from "./state.js";
import { chosenFiles, droppedFiles, upload } from "./uploads.js";

const ask = async (path, body) => (await request(`/data/${path}`, body, 600000)).json();
let catalogue = null;
let draft = null; // the parts of the card while new files are being looked at

export function startDataPage() {
  drawDropZone();
  on("page", () => state.page === "data" && showCatalogue());
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", async (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    location.hash = "data";
    takeFiles(await droppedFiles(event.dataTransfer));
  });
}

function drawDropZone() {
  const picker = (text, properties) => {
    const input = element("input", { type: "file", multiple: true, hidden: true, ...properties });
    input.onchange = () => {
      takeFiles(chosenFiles(input));
      input.value = "";
    };
    return [element("button", { onclick: () => input.click() }, text), input];
  };
  fill(
    byId("drop-zone"),
    element("b", {}, "Drop files, a folder or a zip here"),
    element("p.hint", {}, "Images, CSV, Excel, Parquet, JSON Lines, NumPy, MATLAB, AnnData or MuData. Several files are joined by id."),
    element(".bar", {}, picker("Choose files"), picker("Choose a folder", { webkitdirectory: true })),
  );
}

async function showCatalogue() {
  catalogue = await ask("catalogue").catch(() => catalogue);
  if (!catalogue) return;
  const entry = (name, about, choice) => element("button.entry", { onclick: () => enter("open", choice) }, element("b", {}, name), element("span.hint", {}, about));
  const projects = catalogue.projects.map(({ name, open }) => entry(name, open ? "Open now" : "", { project: name }));
  fill(byId("project-list"), projects.length ? projects : element("p.hint", {}, "None yet."));
  fill(byId("demo-list"), Object.entries(catalogue.demos).map(([demo, about]) => entry(demo, about, { demo })));
  if (draft) return;
  byId("page-data").classList.toggle("empty", !catalogue.summary);
  if (catalogue.summary) fill(byId("data-summary"), element("h2", {}, `How “${state.facts.name}” was read`), summaryOf(catalogue.summary));
}

async function enter(path, body) {
  if (!(await delivered())) return toast("Some labels are not saved yet. Wait for them before opening another project.");
  document.body.inert = true;
  toast("Opening…");
  try {
    await ask(path, body);
    history.replaceState(null, "", "/");
    location.reload();
  } catch (error) {
    document.body.inert = false;
    toast(error.message);
  }
}

async function takeFiles(files) {
  if (!files.length) return;
  const mine = (draft ??= newDraft());
  const bar = progressBar(0);
  mine.start.disabled = true;
  fill(mine.body, element(".bar", {}, "Uploading…", bar));
  try {
    const large = files.find(([, file]) => file.size > catalogue?.largestUpload);
    if (large) throw new Error(`${large[0]} has ${number(large[1].size)} bytes, and the limit is ${number(catalogue.largestUpload)} bytes.`);
    mine.key ??= (await ask("uploads", {})).key;
    await upload(mine.key, files, (share) => (bar.value = share));
    mine.name.value ||= freeName(files[0][0].split("/")[0].split(".")[0] || "project");
    read();
  } catch (error) {
    showFailure(mine, error.message);
  }
}

function freeName(wish) {
  const taken = new Set(catalogue?.projects.map(({ name }) => name));
  for (let [name, count] = [wish, 2]; ; name = `${wish}-${count++}`) if (!taken.has(name)) return name;
}

function newDraft() {
  const mine = { options: {}, title: element("h2", {}, "New files"), body: element(".summary") };
  mine.name = element("input", { ariaLabel: "Project name", placeholder: "Project name", maxLength: 80 });
  mine.start = element("button.primary", { onclick: () => enter(`uploads/${mine.key}/start`, { name: mine.name.value }) }, "Start labeling");
  const discard = () => {
    if (mine.key) ask(`uploads/${mine.key}/discard`, {}).catch(() => {});
    draft = null;
    showCatalogue();
  };
  mine.form = optionsForm((options) => {
    mine.options = options;
    read();
  });
  byId("page-data").classList.remove("empty");
  fill(byId("data-summary"), mine.title, mine.body, mine.form, element(".bar.start", {}, mine.name, mine.start, element("button", { onclick: discard }, "Discard")));
  return mine;
}

const read = oneAtATime(async () => {
  const mine = draft;
  if (!mine?.key) return;
  mine.start.disabled = true;
  try {
    const { options } = mine;
    await ask(`uploads/${mine.key}/read`, options);
    let status;
    while ((status = await ask(`uploads/${mine.key}`)).busy) {
      fill(mine.body, element(".bar", {}, `${status.step}…`, progressBar(status.share)));
      await pause(150);
      if (mine !== draft || mine.options !== options) return; // encoding is long, so do not wait it out
    }
    fill(mine.title, status.names.slice(0, 4).join(", "), status.names.length > 4 && ` and ${number(status.names.length - 4)} more`);
    if (status.failure) return showFailure(mine, status.failure);
    fill(mine.body, summaryOf(status.summary));
    mine.start.disabled = false;
  } catch (error) {
    showFailure(mine, error.message);
  }
});

function showFailure(mine, message) {
  fill(mine.body, element("p.failure", { role: "alert" }, message));
  mine.form.open = true;
}
