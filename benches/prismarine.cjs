// The baseline of world.rs: decodes one region file with prismarine-provider-anvil.
//
// Usage: node prismarine.cjs VERSION FILE. Prints a JSON object with the minimum time of three runs in seconds, and the
// block states at 10,000 random positions below y = 128 in the chunks whose features (trees and ores) are generated.
const path = require('node:path')

const [version, regionPath] = process.argv.slice(2)
const [regionX, regionZ] = path.basename(regionPath).split('.').slice(1, 3).map(Number)
const Anvil = require('prismarine-provider-anvil').Anvil(version)
const minecraftData = require('minecraft-data')
const { Vec3 } = require('vec3')

async function main () {
  let seconds = Infinity
  for (let runIndex = 0; runIndex < 3; runIndex++) {
    const start = performance.now()
    await new Anvil(path.dirname(regionPath)).getAllChunksInRegion(regionX, regionZ)
    seconds = Math.min(seconds, (performance.now() - start) / 1000)
  }

  const anvil = new Anvil(path.dirname(regionPath))
  const chunks = []
  for (let index = 0; index < 1024; index++) {
    const x = regionX * 32 + (index & 31)
    const z = regionZ * 32 + (index >> 5)
    const nbt = await anvil.loadRaw(x, z)
    const status = nbt && ((nbt.value.Level ?? nbt).value.Status?.value ?? 'full')
    if (/full|features|light|decorated|postprocessed/.test(status)) {
      chunks.push({ x, z, column: await anvil.load(x, z) })
    }
  }
  await anvil.close()

  let seed = 1
  const getRandomBelow = (bound) => (seed = seed * 48271 % 2147483647) % bound
  const blocks = Array.from({ length: 10000 }, () => {
    const { x, z, column } = chunks[getRandomBelow(chunks.length)]
    const minY = column.minY ?? 0
    const position = new Vec3(getRandomBelow(16), minY + getRandomBelow(128 - minY), getRandomBelow(16))
    return [[x * 16 + position.x, position.y, z * 16 + position.z], formatBlockState(column, position)]
  })
  console.log(JSON.stringify({ seconds, blocks }))
}

// Returns the block state at `position`. Before 1.13 it returns only the name, because some properties are not stored
// and depend on the neighboring blocks.
function formatBlockState (column, position) {
  const block = column.getBlock(position)
  if (minecraftData(version).version['<']('1.13')) {
    // The upper half of a tall plant does not store the plant's type.
    if (block.type === 175 && block.metadata >= 8) return formatBlockState(column, position.offset(0, -1, 0))
    const legacyNames = minecraftData.legacy.pc.blocks
    return (legacyNames[`${block.type}:${block.metadata}`] ?? legacyNames[`${block.type}:0`]).split('[')[0]
  }
  return `${block.name}[${Object.entries(block.getProperties()).map((property) => property.join('='))}]`
}

main()
