/** What stands behind a global object that `intercept_global` has replaced. */
interface InterceptorHooks {
  /** An object that has the property as its own, if the global has it. */
  holderOf(key: string | symbol): object | undefined;
  /** An object with all the global's keys. */
  holderOfAll(): object;
  /** An assignment comes here too, unless the property has a setter. Returns whether it was allowed. */
  define(key: string | symbol, descriptor: PropertyDescriptor): boolean;
  remove(key: string | symbol): boolean;
  /** Takes the variables and functions that a script has declared, before its first statement runs. */
  declare(declared: Record<string, unknown>): void;
}
