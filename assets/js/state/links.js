// The address in an annotator's link. The owner's own is often one that only their machine knows.

/** @param {string} address */
export const isLocal = (address) =>
  /^(https?:\/\/)?(localhost|127(\.\d+){3}|\[::1\]|0\.0\.0\.0)([:/]|$)/i.test(address.trim());

/** @type {(page: string, hosts: string[]) => string} */
export function publicAddress(page, [host]) {
  const address = new URL(".", page);
  if (host && isLocal(address.href)) address.hostname = host.includes(":") ? `[${host}]` : host;
  return address.href;
}

/** @type {(address: string, path: string) => string} */
export function linkAt(address, path) {
  const bare = address
    .trim()
    .replace(/[?#].*/, "")
    .replace(/\/+$/, "");
  return `${bare.includes("://") ? "" : "http://"}${bare}/${path}`;
}
