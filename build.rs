//! Compiles the embedded JavaScript to bytecode, so that loading a builtin costs no parsing.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    #[cfg(feature = "js")]
    if let Err(error) = builtins::compile_all() {
        println!("cargo::error={error}");
    }
}

#[cfg(feature = "js")]
#[allow(unsafe_code)]
mod builtins {
    use std::error::Error;
    use std::ffi::CString;
    use std::fmt::Write;
    use std::path::{Path, PathBuf};
    use std::{env, fs, io, slice};

    use rquickjs::{CaughtError, Context, Ctx, Runtime, Value, qjs};

    const ROOMS: [&str; 4] = ["src/script", "src/web", "src/page", "src/node"];

    /// Starts a builtin's file name in a stack.
    const SCHEME: &str = "renderloop:";

    /// Inside a builtin, these names mean the engine's own objects, whatever a script does to the globals.
    const INTRINSICS: &str = "Array ArrayBuffer BigInt Boolean DataView Date Error FinalizationRegistry JSON \
        Map Math Number Object Promise Proxy RangeError Reflect RegExp Set SharedArrayBuffer String Symbol \
        SyntaxError TypeError Uint8Array WeakMap WeakRef WeakSet";

    pub(super) fn compile_all() -> Result<(), Box<dyn Error>> {
        let mut names = Vec::new();
        for room in ROOMS {
            println!("cargo::rerun-if-changed={room}");
            find_scripts(room, &mut names)?;
        }
        names.sort();

        let context = Context::full(&Runtime::new()?)?;
        let mut bytecode = Vec::new();
        let mut index = String::new();
        for path in &names {
            let name = path.trim_start_matches("src/");
            let source = wrap(&fs::read_to_string(path)?);
            let start = bytecode.len();
            bytecode.extend(context.with(|ctx| compile(&ctx, name, &source))?);
            writeln!(index, "({name:?}, {start}..{}),", bytecode.len())?;
        }

        let intrinsics: Vec<_> = INTRINSICS.split(' ').collect();
        let tables = format!(
            "pub(in crate::script) const SCHEME: &str = {SCHEME:?};\n\
             pub(in crate::script) const INTRINSICS: &[&str] = &{intrinsics:?};\n\
             const INDEX: &[(&str, std::ops::Range<usize>)] = &[\n{index}];\n"
        );
        let out = PathBuf::from(env::var("OUT_DIR")?);
        fs::write(out.join("builtins.bin"), bytecode)?;
        fs::write(out.join("builtins.rs"), tables)?;
        Ok(())
    }

    fn find_scripts(folder: &str, found: &mut Vec<String>) -> io::Result<()> {
        for entry in fs::read_dir(folder)? {
            let path = format!("{folder}/{}", entry?.file_name().display());
            if Path::new(&path).is_dir() {
                find_scripts(&path, found)?;
            } else if path.ends_with(".js") {
                found.push(path);
            }
        }
        Ok(())
    }

    /// The prefix has no line break, so that line numbers stay true.
    fn wrap(source: &str) -> String {
        let used: Vec<_> = INTRINSICS.split(' ').filter(|name| source.contains(name)).collect();
        let used = used.join(", ");
        format!("({{ {used} }}) => function (require, module, exports) {{ {source}\n}}")
    }

    fn compile(ctx: &Ctx<'_>, name: &str, source: &str) -> Result<Vec<u8>, Box<dyn Error>> {
        let file = CString::new(format!("{SCHEME}{name}"))?;
        let text = CString::new(source)?;
        let raw = ctx.as_raw().as_ptr();
        let flags = qjs::JS_EVAL_FLAG_COMPILE_ONLY | qjs::JS_EVAL_FLAG_STRICT;
        // SAFETY: both strings end in NUL, and the result is an owned value of this context.
        let function = unsafe {
            let function =
                qjs::JS_Eval(raw, text.as_ptr(), source.len() as _, file.as_ptr(), flags as _);
            Value::from_raw(ctx.clone(), function)
        };
        if function.is_exception() {
            let error = CaughtError::from_error(ctx, rquickjs::Error::Exception);
            return Err(error.to_string().replace('\n', " ").into());
        }

        let flags = qjs::JS_WRITE_OBJ_BYTECODE | qjs::JS_WRITE_OBJ_STRIP_SOURCE;
        let mut length = 0;
        // SAFETY: the engine returns null or `length` bytes from its allocator, which are copied and then freed.
        unsafe {
            let bytes = qjs::JS_WriteObject(raw, &mut length, function.as_raw(), flags as _);
            if bytes.is_null() {
                return Err(format!("cannot write the bytecode of {name}").into());
            }
            let bytecode = slice::from_raw_parts(bytes, length as usize).to_vec();
            qjs::js_free(raw, bytes.cast());
            Ok(bytecode)
        }
    }
}
