import type { Update } from "./plan.ts";

/** The names of what differs, never the values. */
export const driftOf = ({ fields, parameters, takesOwnership }: Update): string[] => [
  ...fields,
  ...parameters.map(({ key }) => key),
  ...(takesOwnership && fields.length + parameters.length === 0 ? ["owner"] : []),
];
