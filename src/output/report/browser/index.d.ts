export const behaviours: readonly (() => void)[];
