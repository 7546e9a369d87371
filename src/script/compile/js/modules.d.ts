declare module 'native:modules' {
  export type Loaded =
    /** Code. If it is written inside a page, the rest says where. */
    | { text: string; file?: string; line?: number; column?: number }
    /** A module without code of its own. `values` is called when its turn comes to be evaluated. */
    | { names: readonly string[]; values(): object };

  /** The exports of the builtin that the host names in `Realm::set_module_hooks`. */
  export interface Hooks {
    /** The referrer is the name of a module or a script, or `<input>` for code from an `eval` that no script called. */
    resolve(specifier: string, referrer: string): string;
    /** Called once for each name and `type` attribute, unless it or an import of it fails. */
    load(name: string, type: string | undefined): Loaded;
    initMeta(meta: Record<string, unknown>, name: string): void;
    /** This is `import()`. It gets the files ready, and then calls `evaluateModule`. */
    importDynamically(specifier: string, referrer: string, type: string | undefined): Promise<unknown>;
  }

  /** What a module imports, in order. Nothing runs. Code with a syntax error imports nothing. */
  export function staticImports(text: string): { specifier: string; type: string | undefined }[];
  /** Compiles the module with this resolved name, and all that it imports. */
  export function loadModule(name: string, type?: string): void;
  /** Loads, links and starts a module. It throws if loading or linking fails. */
  export function evaluateModule(name: string, type?: string): { promise: Promise<void>; namespace: any };
  /** Calls the host's hook. */
  export const importDynamically: Hooks['importDynamically'];
}
