// Runs random window transforms through Vega and Mullion: node compare.mjs [REQUESTS [SEED]]
//
// A cell on which they differ passes only if a known defect of Vega applies to it, and Mullion has the value that Vega
// gives when the defect is avoided: mostly by computing that one operation on that one frame alone.
import {execFileSync} from 'node:child_process';
import {createHash} from 'node:crypto';
import {fileURLToPath} from 'node:url';
import * as vega from 'vega';

const [count = 500, seed = 1] = process.argv.slice(2).map(Number);
// Hashes of a counter. Vega's own generator loses bits to floating point, and soon repeats itself.
let draws = 0;
const random = () => createHash('sha256').update(`${seed} ${draws++}`).digest().readUInt32BE() / 2 ** 32;
const below = n => Math.floor(random() * n);
const pick = values => values[below(values.length)];
const some = (values, most) => [...new Set(Array.from({length: below(most + 1)}, () => pick(values)))];

const COLUMNS = {
  g: ['VARCHAR', () => pick(['a', 'a', 'b', 'null', null])],
  k: ['INT', () => pick([0, 1, 2, 3, 4, 5, null])],
  v: ['FLOAT8', () => pick([null, NaN, ...Array(8).fill((below(81) - 40) / 4)])],
  wild: ['FLOAT8', () => pick([null, NaN, Infinity, -Infinity, 0, 0.1, 0.1, 1, 2, -3, 7, 1000.3])],
  digits: ['VARCHAR', () => pick([null, '', '1', '2.5', '10', '-4', ' 3 ', '1e1'])],
  word: ['VARCHAR', () => pick([null, '', 'a', 'B', 'é', 'null', '\uFF21', '\u{1F600}'])],
  flag: ['BIT', () => pick([null, true, false])],
};
const RANKS = ['row_number', 'rank', 'dense_rank', 'percent_rank', 'cume_dist', 'ntile'];
const SHIFTS = ['lag', 'lead', 'prev_value', 'next_value'];
const PICKS = ['first_value', 'last_value', 'nth_value'];
const COUNTS = ['count', 'valid', 'missing', 'distinct', 'values'];
const EXTREMES = ['min', 'max', 'argmin', 'argmax'];
const QUARTILES = ['q1', 'median', 'q3'];
const INTERVALS = ['ci0', 'ci1'];
const EXPONENTIALS = ['exponential', 'exponentialb'];
const MOMENTS = ['sum', 'mean', 'average', 'variance', 'variancep', 'stdev', 'stdevp', 'stderr'];
const ON_ANY_TYPE = [...RANKS, ...SHIFTS, ...PICKS, ...COUNTS, ...EXTREMES];
const OPS = [...ON_ANY_TYPE, ...QUARTILES, ...INTERVALS, ...EXPONENTIALS, ...MOMENTS, 'product'];

function randomRequest() {
  const rows = Array.from({length: 1 + below(30)}, (_, id) =>
    ({id, ...Object.fromEntries(Object.entries(COLUMNS).map(([name, [, draw]]) => [name, draw()]))}));
  const ops = Array.from({length: 1 + below(8)}, () => pick(OPS));
  const keys = some(['k', 'k', 'v', 'word', 'flag'], 2);
  const fieldOf = op => INTERVALS.includes(op) ? 'v'
    : pick(['v', 'v', 'k', 'wild', 'digits', 'flag', ...ON_ANY_TYPE.includes(op) ? ['word'] : []]);
  const spec = {
    type: 'window', groupby: some(['g', 'flag', 'word'], 2), ignorePeers: random() < 0.4, ops,
    sort: keys.length ? {field: keys, order: keys.map(() => pick(['ascending', 'descending']))} : undefined,
    frame: [pick([null, null, 0, -1, -2, -5, -3, 1]), pick([null, 0, 0, 0, 1, 3, 2, -1])],
    fields: ops.map(fieldOf), params: ops.map(() => 1 + below(4)), aggregate_params: ops.map(() => pick([0.25, 0.5, 0.9])),
    as: ops.map((_, i) => `out${i}`),
  };
  return {rows, spec};
}

/** Vega's rows for a transform, or null if it crashes. */
async function runVega(rows, spec) {
  let crashed = false;
  const view = new vega.View(vega.parse({data: [{name: 'table', values: structuredClone(rows), transform: [spec]}]}));
  view.error = () => crashed = true;
  await view.runAsync();
  return crashed ? null : view.data('table');
}

function runMullion(requests) {
  const path = name => fileURLToPath(new URL(name, import.meta.url));
  const types = {id: 'INT', ...Object.fromEntries(Object.entries(COLUMNS).map(([name, [type]]) => [name, type]))};
  const input = JSON.stringify({types, requests}, (_, v) => typeof v === 'number' && !Number.isFinite(v) ? String(v) : v);
  const jar = path('../../../../arrow-io/target/mullion-cli.jar');
  const output = execFileSync('java', ['--add-opens=java.base/java.nio=ALL-UNNAMED', '-cp', jar, path('Answers.java')],
    {input, encoding: 'utf8', maxBuffer: 1 << 30});
  return output.trim().split('\n').map(line => JSON.parse(line, (_, v) => /^(NaN|-?Infinity)$/.test(v) && typeof v === 'string' ? Number(v) : v));
}

/** Whole rows are compared by their ids. */
const plain = value => Array.isArray(value) ? value.map(plain).join() : (vega.isObject(value) ? value.id : value) ?? null;

function same(a, b) {
  return Object.is(a, b) || (Number.isFinite(a) && Number.isFinite(b) && Math.abs(a - b) <= 1e-9 * Math.max(1, Math.abs(b)));
}

/** For each row: its sorted partition as Vega has it, its place there, and its frame, clipped and then widened. */
async function places({rows, spec}) {
  const ranked = await runVega(rows, {...spec, frame: [null, null], ops: ['row_number', 'rank', 'min'], fields: [null, null, 'id'], as: ['n', 'rank', 'group']});
  return ranked.map(row => {
    const partition = ranked.filter(other => other.group === row.group).sort((a, b) => a.n - b.n);
    let frame = partition.filter(other => other.n >= row.n + (spec.frame[0] ?? -Infinity) && other.n <= row.n + (spec.frame[1] ?? Infinity));
    if (frame.length && !spec.ignorePeers) {
      frame = partition.filter(other => other.rank >= frame[0].rank && other.rank <= frame.at(-1).rank);
    }
    return {partition, position: row.n - 1, frame: frame.map(other => rows[other.id])};
  });
}

/** Operation i of a request on its own. exponentialb takes its rate from an exponential beside it. */
function alone(spec, i, frame) {
  const ops = spec.ops[i] === 'exponentialb' ? ['exponentialb', 'exponential'] : [spec.ops[i]];
  const each = key => ops.map(() => spec[key][i]);
  return {type: 'window', frame, ops, fields: each('fields'), params: each('params'), aggregate_params: each('aggregate_params'), as: ['out']};
}

const isValid = value => value !== null && value !== '' && !Number.isNaN(value);
const hasInfinity = values => values.some(value => Math.abs(value) === Infinity);
const validValues = (rows, field) => rows.map(row => row[field]).filter(isValid);

/** What operation i should give on a row. */
async function intended({rows, spec}, i, {partition, position, frame}) {
  const op = spec.ops[i];
  if (RANKS.includes(op) || SHIFTS.includes(op)) {
    const sorted = await runVega(partition.map(row => rows[row.id]), {...alone(spec, i, [null, null]), sort: spec.sort});
    return sorted[isTiedFirst(op, partition, position) ? 1 : position].out;
  }
  if (!frame.length) {
    return op === 'values' ? [] : COUNTS.includes(op) ? 0 : null;
  }
  const field = spec.fields[i];
  const values = validValues(frame, field).map(Number);
  if (['mean', 'average'].includes(op) && hasInfinity(values)) {
    return values.reduce((a, b) => a + b);
  }
  if (QUARTILES.includes(op) && hasInfinity(values)) {
    const at = (QUARTILES.indexOf(op) + 1) / 4 * (values.length - 1);
    const [low, high] = [Math.floor(at), Math.ceil(at)].map(k => values.toSorted(vega.ascending)[k]);
    return low === high ? low : low * (1 - at % 1) + high * (at % 1);
  }
  const safe = value => EXPONENTIALS.includes(op) && isValid(value) ? Number(value) : EXTREMES.includes(op) && value === '' ? null : value;
  return (await runVega(frame.map(row => ({...row, [field]: safe(row[field])})), alone(spec, i, [null, null])))[0].out;
}

const isTiedFirst = (op, partition, position) => ['cume_dist', 'ntile'].includes(op) && position === 0 && partition[1]?.rank === 1;

/** Two draws of one bootstrap agree to well within a standard error, or else a step between the possible means. */
function isSameDraw(a, b, values) {
  const spread = Math.max(...values) - Math.min(...values);
  return Number.isFinite(a) && Number.isFinite(b) && Math.abs(a - b) <= spread * Math.max(1 / values.length, 0.15 / Math.sqrt(values.length)) + 1e-9;
}

/** The name of a known defect that can touch this cell, if there is one. */
function defect({spec}, i, {partition, position, frame}, crashed) {
  const op = spec.ops[i];
  const field = spec.fields[i];
  const [start, end] = spec.frame;
  const neighbours = spec.ops.filter((_, j) => j !== i && spec.fields[j] === field);
  const familyOf = name => [EXTREMES, QUARTILES, INTERVALS].find(family => family.includes(name));
  const seen = validValues(partition, field);
  return Object.entries({
    'a crash on a frame that misses the row': crashed && (start > 0 || end < 0),
    'the tied first row of cume_dist or ntile': isTiedFirst(op, partition, position),
    'a frame that starts beyond its end': start !== null && end !== null && start > end && !RANKS.includes(op) && !SHIFTS.includes(op),
    'first_value or last_value of an empty frame': PICKS.includes(op) && !frame.length,
    'ci0 and ci1 are random': INTERVALS.includes(op),
    'values shares one array': op === 'values',
    'an infinity in a sum, mean or variance': MOMENTS.includes(op) && hasInfinity(seen),
    'an infinity in a quartile': QUARTILES.includes(op) && hasInfinity(validValues(frame, field)),
    'an exponential joins text': EXPONENTIALS.includes(op) && seen.some(vega.isString),
    'rounding residue': MOMENTS.includes(op) && start !== null,
    'a zero or an infinity leaves a product': op === 'product' && start !== null && seen.some(value => [0, Infinity].includes(Math.abs(value))),
    'exponentials share or lack a rate': op === 'exponentialb' || (op === 'exponential' && neighbours.includes(op)),
    'a row leaves an exponential': op === 'exponential' && start !== null,
    'two families on one field': familyOf(op) && neighbours.some(other => familyOf(other) && familyOf(other) !== familyOf(op)),
    'the empty string in an extreme': EXTREMES.includes(op) && partition.some(row => row[field] === ''),
  }).find(([, applies]) => applies)?.[0];
}

const requests = Array.from({length: count}, randomRequest);
const answers = runMullion(requests);
const tally = {equal: 0, UNEXPLAINED: 0};
for (const [number, request] of requests.entries()) {
  const {rows, spec} = request;
  const theirs = await runVega(rows, spec);
  for (const [id, place] of (await places(request)).entries()) {
    for (const [i, name] of spec.as.entries()) {
      const ours = plain(answers[number][name][id]);
      let verdict = 'equal';
      if (!theirs || !same(ours, plain(theirs[id][name]))) {
        const wanted = plain(await intended(request, i, place));
        const isRight = same(ours, wanted) || (INTERVALS.includes(spec.ops[i]) && isSameDraw(ours, wanted, validValues(place.frame, spec.fields[i])));
        verdict = (isRight && defect(request, i, place, !theirs)) || 'UNEXPLAINED';
        if (verdict === 'UNEXPLAINED') {
          console.log(`request ${number}, row ${id}: ${spec.ops[i]} over [${spec.frame}] of`, place.frame.map(row => row[spec.fields[i]]),
            {mullion: ours, vega: theirs ? plain(theirs[id][name]) : 'crashed', intended: wanted});
        }
      }
      tally[verdict] = (tally[verdict] ?? 0) + 1;
    }
  }
}
console.log(`${count} requests, Vega ${vega.version}. Cells:`, tally);
process.exitCode = tally.UNEXPLAINED ? 1 : 0;
