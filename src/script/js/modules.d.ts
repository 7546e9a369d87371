declare module 'native:modules' {
  export type Loaded =
    /** Code. If it is written inside a page, the rest says where. */
    | { text: string; file?: string; line?: number; column?: number }
    /** A module without code of its own. `values` is called when its turn comes to be evaluated. */
    | { names: readonly string[]; values(): object };

  /** The exports of the builtin that the host names in `Engine::set_module_hooks`. */
  export interface Hooks {
    /** The referrer is the name of a module or a script, or `<input>` for code from `eval`. */
    resolve(specifier: string, referrer: string): string;
    /** Called once for each name and `type` attribute, unless it or an import of it fails. */
    load(name: string, type: string | undefined): Loaded;
    initMeta(meta: Record<string, unknown>, name: string): void;
    /** Called in a microtask after `import()`. Gets the files ready, and then calls `importModule`. */
    importDynamically(specifier: string, referrer: string, type: string | undefined): Promise<unknown>;
  }

  /** What a module imports, in order. Nothing runs. Code with a syntax error imports nothing. */
  export function staticImports(text: string): { specifier: string; type: string | undefined }[];
  /** Loads, links and starts a module with a resolved name. Gives its namespace when it has finished. */
  export function importModule(name: string, type?: string): Promise<any>;
  /** The same, but it throws if loading or linking fails, and gives the engine's own promise of the evaluation. */
  export function evaluateModule(name: string): { promise: Promise<void>; namespace: any };
}
