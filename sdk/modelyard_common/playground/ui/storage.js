// Keeps what the user made for as long as the tab lives.
//
// Files are too large for sessionStorage, so it holds only their ids in IndexedDB. That outlives the tab, so each
// visit deletes the old files of other tabs.

const DAY_MILLISECONDS = 24 * 60 * 60 * 1000;
const ids = new WeakMap(), restored = new Map();
export const storage = {isFull: false};

const done = (request) => new Promise((resolve, reject) => {
  Object.assign(request, {onsuccess: () => resolve(request.result), onerror: () => reject(request.error)});
});
const database = (async () => done(Object.assign(indexedDB.open("modelyard"), {
  onupgradeneeded: ({target}) => target.result.createObjectStore("files"),
})))();
const files = async () => (await database).transaction("files", "readwrite").objectStore("files");
const noteFull = () => Object.assign(storage, {isFull: true});

// A browser that blocks storage throws at its very name. Things then last until a reload.
export const tabStorage = (() => {
  try {
    return sessionStorage;
  } catch {
    const items = new Map();
    noteFull();
    return {getItem: (name) => items.get(name) ?? null, setItem: items.set.bind(items), removeItem: items.delete.bind(items)};
  }
})();

async function restoreFiles() {
  const store = await files(), saved = Object.values(tabStorage).join();
  for (const id of await done(store.getAllKeys())) {
    if (saved.includes(id)) ids.set(restored.set(id, await done(store.get(id))).get(id), id);
    else if (Date.now() - parseInt(id) > DAY_MILLISECONDS) store.delete(id);
  }
}

function idOf(file) {
  if (!ids.has(file)) {
    ids.set(file, `${Date.now()}-${crypto.getRandomValues(new Uint32Array(2)).join("-")}`);
    files().then((store) => done(store.put(file, ids.get(file)))).catch(noteFull);
  }
  return ids.get(file);
}

function withFiles(_, value) {
  if (Array.isArray(value)) return value.filter((one) => one !== null);
  return value?.$file ? restored.get(value.$file) ?? null : value;
}

// The state that was saved under a name, and the function that saves it again.
export function kept(name, initial) {
  const state = {...initial, ...JSON.parse(tabStorage.getItem(name), withFiles)};
  const save = () => {
    try {
      tabStorage.setItem(name, JSON.stringify(state, (_, one) => (one instanceof Blob ? {$file: idOf(one)} : one)));
    } catch {
      noteFull();
    }
  };
  // A reply that is still being written is saved as far as it got.
  addEventListener("pagehide", save);
  return [state, save];
}

await restoreFiles().catch(noteFull);
