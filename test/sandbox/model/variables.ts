/** A variable is stored as its text, or as `{ value, type: "file" }`. */
export const storedVariable = (value, type) => (type === "file" ? { value, type } : value);

export const readVariable = (key, stored) =>
  stored?.type ? { key, value: stored.value, type: stored.type } : { key, value: stored, type: "env_var" };

// GitLab promises no order for variables or inputs, so the sandbox does not return the one they were written in.
export const listVariables = (variables) =>
  Object.entries(variables)
    .map(([key, stored]) => readVariable(key, stored))
    .reverse();

export const listInputs = (inputs) =>
  Object.entries(inputs)
    .map(([name, value]) => ({ name, value }))
    .reverse();

export const duplicates = (names) => [...new Set(names.filter((name, index) => names.indexOf(name) !== index))];

export function keyErrors(key) {
  return [
    key === "" && "can't be blank",
    key.length > 255 && "is too long (maximum is 255 characters)",
    !/^\w+$/.test(key) && "can contain only letters, digits and '_'.",
  ].filter(Boolean);
}
