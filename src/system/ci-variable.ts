// Reads the variable `CI`, which CI services set.

/** Whether `value` says that this is a CI job, whose checkout is disposable. */
export const isCiJob = (value: string | undefined = process.env.CI): boolean =>
  !/^(|0|false|no|off)$/i.test(value?.trim() ?? "");
