/** Lists of records are kept in order of id. */
export function findById(records, id) {
  let [low, high] = [0, records.length - 1];
  while (low <= high) {
    const middle = (low + high) >> 1;
    if (records[middle].id === id) return records[middle];
    if (records[middle].id < id) low = middle + 1;
    else high = middle - 1;
  }
  return undefined;
}

/** Without a prototype, since `constructor` and `__proto__` are good variable keys and branch names. */
export const dictionary = (entries = {}) => Object.assign(Object.create(null), entries);

/** Seeds give times as epoch milliseconds or ISO text; the state holds milliseconds. */
export function withEpochTimes(seed) {
  const read = ([key, value]) => [key, key.endsWith("At") && typeof value === "string" ? Date.parse(value) : value];
  return Object.fromEntries(Object.entries(seed).map(read));
}

export const isoTime = (time) => (time == null ? null : new Date(time).toISOString());
