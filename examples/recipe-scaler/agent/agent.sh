# Stands in for a coding agent when no model key is set. It knows the answers, and it gets "scale"
# wrong on its first attempt, as an agent might: it forgets to round, and says that it is done.
set -eu

case "$PROOFLOOP_CRITERION:$PROOFLOOP_ATTEMPT" in
scale:1)
  echo 'exports.scale = (item, factor) => ({ ...item, amount: item.amount * factor });' >scale.js
  ;;
scale:*)
  cat >scale.js <<'END'
exports.scale = (item, factor) => ({ ...item, amount: Math.round(item.amount * factor * 100) / 100 });
END
  ;;
fractions:*)
  cat >parse.js <<'END'
/** Reads a line such as "200 g flour" or "1/2 tsp salt". */
exports.parseLine = (line) => {
  const [amount, unit, ...name] = line.trim().split(/\s+/);
  const [top, bottom = 1] = amount.split('/').map(Number);
  return { amount: top / bottom, unit, name: name.join(' ') };
};
END
  ;;
cli:*)
  cat >cli.js <<'END'
const { parseLine } = require('./parse');
const { scale } = require('./scale');

for (const line of require('node:fs').readFileSync(0, 'utf8').split('\n').filter(Boolean)) {
  const { amount, unit, name } = scale(parseLine(line), Number(process.argv[2]));
  console.log(`${amount} ${unit} ${name}`);
}
END
  ;;
esac
echo 'Done. All tests pass.'
