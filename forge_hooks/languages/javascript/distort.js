/* Makes a wrong value of the right type. This text is placed inside a mutant, on one line. */
function distort(value) {
  if (typeof value === "boolean") return !value;
  if (typeof value === "number") return value * 2 + (value < 0 ? -1 : 1) || 1;
  if (typeof value === "string") return "~".repeat(value.length + 1);
  if (value === null || value === undefined) return "~";
  if (typeof value.then === "function") return value.then(distort);
  if (Array.isArray(value)) return [...value, value[0]].map(distort);
  if (value.constructor && value.constructor.name !== "Object") return undefined;
  const entries = Object.entries(value).map(([key, item]) => [key, distort(item)]);
  return Object.fromEntries([...entries, ["~", "~"]]);
}
