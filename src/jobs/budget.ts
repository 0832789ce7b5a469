/** Ten times what 5,000 jobs take, and a fraction of a second. */
const MAX_STEPS = 1_500_000;

export class OverBudget extends Error {}

export type Spend = (steps: number) => void;

/** One allowance for all that multiplies a configuration: includes, inputs, `extends`, `!reference` and `parallel`. */
export function budget(): Spend {
  let left = MAX_STEPS;
  return (steps) => {
    left -= steps;
    if (left < 0) throw new OverBudget();
  };
}
