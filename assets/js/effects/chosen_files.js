// The files of a drop or of a chooser, each with its path.

/** @typedef {[string, File]} NamedFile */

/** @type {(transfer: DataTransfer) => Promise<NamedFile[]>} */
export async function droppedFiles(transfer) {
  const items = Array.from(transfer.items, (item) => item.webkitGetAsEntry() ?? item.getAsFile());
  return (await Promise.all(items.map(filesUnder))).flat();
}

/** @type {(input: HTMLInputElement) => NamedFile[]} */
export const chosenFiles = (input) =>
  Array.from(input.files ?? [], (file) => [file.webkitRelativePath || file.name, file]);

/** @type {(entry: FileSystemEntry | File | null) => Promise<NamedFile[]>} */
async function filesUnder(entry) {
  if (!entry) return [];
  if (entry instanceof File) return [[entry.name, entry]];
  if (entry.isFile) {
    const file = /** @type {FileSystemFileEntry} */ (entry);
    return [[entry.fullPath.slice(1), await new Promise((done, fail) => file.file(done, fail))]];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const found = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const some = await new Promise((done, fail) => reader.readEntries(done, fail));
    if (!some.length) return found.flat(2);
    found.push(await Promise.all(some.map(filesUnder)));
  }
}
