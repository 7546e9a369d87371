//! `native:hashes`: digests, HMAC and PBKDF2.

use std::cell::RefCell;
use std::io;
use std::rc::Rc;
use std::time::Duration;

use hmac::{Hmac, KeyInit};
use rquickjs::function::Opt;
use rquickjs::{Ctx, Exception, Object, Result, Value};
use sha2::digest::{FixedOutput, Update};

use super::failure::During;
use super::files::{GivesUp, fail};
use super::job::{Job, JobKind};
use super::values::{Answer, Data, with_data};
use crate::node::Node;
use crate::platform::errno;
use crate::script::{Exports, Work, function};

/// How many rounds or blocks of PBKDF2 pass between two looks at whether the run has ended.
const ROUNDS_BETWEEN_LOOKS: u32 = 256;

/// A hash or an HMAC that has taken some of its input.
trait Digest: Send + Sync {
    fn absorb(&mut self, bytes: &[u8]);
    fn finish(&self) -> Vec<u8>;
    fn copy(&self) -> Box<dyn Digest>;
    /// PBKDF2 (RFC 8018) with this as the keyed function. Unlike a library's, it can stop half way.
    fn derive(
        &self,
        salt: &[u8],
        rounds: u32,
        length: usize,
        gives_up: GivesUp,
    ) -> io::Result<Vec<u8>>;
}

impl<D: Update + FixedOutput + Clone + Send + Sync + 'static> Digest for D {
    fn absorb(&mut self, bytes: &[u8]) {
        self.update(bytes);
    }

    fn finish(&self) -> Vec<u8> {
        self.clone().finalize_fixed().to_vec()
    }

    fn copy(&self) -> Box<dyn Digest> {
        Box::new(self.clone())
    }

    fn derive(
        &self,
        salt: &[u8],
        rounds: u32,
        length: usize,
        gives_up: GivesUp,
    ) -> io::Result<Vec<u8>> {
        let mut key = vec![0; length];
        for (number, block) in (1_u32..).zip(key.chunks_mut(D::output_size())) {
            if number % ROUNDS_BETWEEN_LOOKS == 0 && gives_up() {
                return fail(errno::ECANCELED);
            }
            let mut link = self.clone().chain(salt).chain(number.to_be_bytes()).finalize_fixed();
            block.copy_from_slice(&link[..block.len()]);
            for round in 1..rounds {
                if round % ROUNDS_BETWEEN_LOOKS == 0 && gives_up() {
                    return fail(errno::ECANCELED);
                }
                link = self.clone().chain(&link).finalize_fixed();
                block.iter_mut().zip(&link).for_each(|(sum, byte)| *sum ^= byte);
            }
        }
        Ok(key)
    }
}

struct Algorithm {
    name: &'static str,
    /// With a key, an HMAC.
    begin: fn(Option<&[u8]>) -> Box<dyn Digest>,
    /// About what one round of PBKDF2 takes Node, for the virtual clock.
    round: Duration,
}

macro_rules! algorithms {
    ($($name:literal $hash:ty, $nanoseconds:literal;)*) => {
        &[$(Algorithm {
            name: $name,
            begin: |key| match key {
                Some(key) => Box::new(Hmac::<$hash>::new_from_slice(key).expect("HMAC takes a key of any length")),
                None => Box::new(<$hash>::default()),
            },
            round: Duration::from_nanos($nanoseconds),
        }),*]
    };
}

const ALGORITHMS: &[Algorithm] = algorithms! {
    "md5" md5::Md5, 400;
    "sha1" sha1::Sha1, 250;
    "sha224" sha2::Sha224, 250;
    "sha256" sha2::Sha256, 250;
    "sha384" sha2::Sha384, 650;
    "sha512" sha2::Sha512, 650;
};

pub(crate) fn natives(exports: &Exports<'_>) -> Result<()> {
    exports.value(
        "algorithms",
        ALGORITHMS.iter().map(|algorithm| algorithm.name).collect::<Vec<_>>(),
    )?;
    exports.function("createDigest", create_digest)?;
    exports.function("pbkdf2", pbkdf2)
}

fn algorithm(ctx: &Ctx<'_>, name: &str) -> Result<&'static Algorithm> {
    let found = ALGORITHMS.iter().find(|algorithm| algorithm.name == name);
    found.ok_or_else(|| Exception::throw_type(ctx, "Invalid digest"))
}

fn create_digest<'js>(ctx: Ctx<'js>, name: String, key: Opt<Data>) -> Result<Object<'js>> {
    wrap(&ctx, (algorithm(&ctx, &name)?.begin)(key.0.as_ref().map(|key| &*key.0)))
}

fn wrap<'js>(ctx: &Ctx<'js>, digest: Box<dyn Digest>) -> Result<Object<'js>> {
    let digest = Rc::new(RefCell::new(digest));
    let (updated, finished, object) = (digest.clone(), digest.clone(), Object::new(ctx.clone())?);
    let update = move |data: Value<'js>| {
        let digest = &mut *updated.borrow_mut();
        let absorb = |bytes: &[u8]| {
            digest.absorb(bytes);
            bytes.len()
        };
        with_data(&data, absorb).map(|length| Work::Hash.charge(data.ctx(), length))
    };
    let finish = move |ctx: Ctx<'js>| Node::of(&ctx).buffer(&ctx, &finished.borrow().finish());
    let copy = move |ctx: Ctx<'js>| wrap(&ctx, digest.borrow().copy());
    object.set("update", function(ctx, "update", update)?)?;
    object.set("finish", function(ctx, "finish", finish)?)?;
    object.set("copy", function(ctx, "copy", copy)?)?;
    Ok(object)
}

fn pbkdf2<'js>(
    ctx: Ctx<'js>,
    done: Value<'js>,
    name: String,
    Data(password): Data,
    Data(salt): Data,
    rounds: u32,
    length: u32,
) -> Result<Value<'js>> {
    let algorithm = algorithm(&ctx, &name)?;
    let blocks = length.div_ceil((algorithm.begin)(None).finish().len() as u32);
    let cost = algorithm.round.saturating_mul(rounds.saturating_mul(blocks));
    let job = Job::new("crypto.pbkdf2", JobKind::Computation(cost), move |_, gives_up| {
        let keyed = (algorithm.begin)(Some(&password));
        let key = keyed.derive(&salt, rounds, length as usize, gives_up);
        key.during("pbkdf2", &[]).map(Answer::Buffer)
    });
    Node::of(&ctx).perform(&ctx, job, "CryptoJob", done)
}
