// Collect dropped files and folders, and stream them to the server.

const AT_ONCE = 4;

/** Pairs of a relative path and a File. */
export async function droppedFiles(transfer) {
  const items = Array.from(transfer.items, (item) => item.webkitGetAsEntry() ?? item.getAsFile()).filter(Boolean);
  return (await Promise.all(items.map(filesUnder))).flat();
}

export const chosenFiles = (input) => Array.from(input.files, (file) => [file.webkitRelativePath || file.name, file]);

export async function upload(key, files, report) {
  const weight = (bytes) => bytes + 10000; // many small files take time too
  const total = files.reduce((sum, [, file]) => sum + weight(file.size), 0);
  const waiting = [...files].reverse();
  let sent = 0;
  const advance = (bytes) => report((sent += bytes) / total);
  const lane = async () => {
    while (waiting.length) {
      const [name, file] = waiting.pop();
      await put(`/data/uploads/${key}?${new URLSearchParams({ name })}`, file, advance).catch((error) => {
        waiting.length = 0;
        throw error;
      });
      advance(weight(0));
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, lane));
}

async function filesUnder(entry) {
  if (entry instanceof File) return [[entry.name, entry]];
  if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise((done, fail) => entry.file(done, fail))]];
  const [reader, found] = [entry.createReader(), []];
  for (let batch; (batch = await new Promise((done, fail) => reader.readEntries(done, fail))).length; ) {
    found.push(await Promise.all(batch.map(filesUnder)));
  }
  return found.flat(2);
}

/** fetch cannot report the progress of an upload. */
function put(url, file, advance) {
  return new Promise((done, fail) => {
    const request = Object.assign(new XMLHttpRequest(), { responseType: "json" });
    let reported = 0;
    request.upload.onprogress = ({ loaded }) => advance(-reported + (reported = loaded));
    request.onload = () => (request.status === 200 ? done() : fail(new Error(request.response?.error ?? `${file.name} was refused.`)));
    request.onerror = () => fail(new Error(`${file.name} could not be sent.`));
    request.open("PUT", url);
    request.send(file);
  });
}
