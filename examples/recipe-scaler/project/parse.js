/** Reads a line such as "200 g flour". */
exports.parseLine = (line) => {
  const [amount, unit, ...name] = line.trim().split(/\s+/);
  return { amount: Number(amount), unit, name: name.join(' ') };
};
