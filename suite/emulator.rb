# frozen_string_literal: true

# Emulates a small games console of our own design: an 8-bit processor that runs a
# program from memory, and a video chip that draws tiles and sprites line by line.
# An iteration is one frame.

# 16 KB of memory, with the video chip's registers mapped into it.
class Bus
  TILES = 0x1000
  MAP = 0x2000
  SPRITES = 0x2400
  SCROLL = 0x3000

  attr_reader :memory, :scroll

  def initialize(program)
    @memory = Array.new(0x4000) { |address| (address * address / 7 + address / 64) & 255 }
    @memory[0, program.size] = program
    @scroll = 0
  end

  def read(address) = (address == SCROLL) ? @scroll : @memory[address & 0x3fff]

  def write(address, value)
    (address == SCROLL) ? @scroll = value : @memory[address & 0x3fff] = value
  end
end

# An accumulator, an index register, two flags and a stack. Every instruction is three bytes.
class Processor
  INSTRUCTIONS = %i[set index load load_at store store_at add add_at xor_at mask rotate step compare jump unless_zero if_carry call back].freeze

  def self.assemble(lines)
    labels = {}
    code = lines.each_with_object([]) { |line, all| line.is_a?(Symbol) ? labels[line] = all.size * 3 : all << line }
    code.flat_map { |name, operand = 0| [INSTRUCTIONS.index(name), *labels.fetch(operand, operand).divmod(256)] }
  end

  def initialize(bus)
    @bus = bus
    @counter = @value = @index = @carry = @cycles = 0
    @zero = false
    @stack = []
  end

  def run_until(cycle)
    while @cycles < cycle
      instruction = INSTRUCTIONS[@bus.read(@counter)]
      operand = @bus.read(@counter + 1) << 8 | @bus.read(@counter + 2)
      @counter += 3
      @cycles += 2
      send(instruction, operand)
    end
  end

  private

  def result(value)
    @carry = value >> 8
    @zero = (@value = value & 255) == 0
  end

  def fetch(address)
    @cycles += 1
    @bus.read(address)
  end

  def set(number) = result(number)

  def index(number) = @index = number & 255

  def load(address) = result(fetch(address))

  def load_at(address) = result(fetch(address + @index))

  def store(address) = @bus.write(address, @value)

  def store_at(address) = @bus.write(address + @index, @value)

  def add(number) = result(@value + number)

  def add_at(address) = result(@value + fetch(address + @index) + @carry)

  def xor_at(address) = result(@value ^ fetch(address + @index))

  def mask(number) = result(@value & number)

  def rotate(_) = result(@value << 1 | @carry)

  def step(number) = @zero = (@index = (@index + number) & 255) == 0

  def compare(number) = @zero = @index == number

  def jump(address) = @counter = address

  def unless_zero(address) = @zero || jump(address)

  def if_carry(address) = @carry == 0 || jump(address)

  def call(address) = @stack.push(@counter) && jump(address)

  def back(_) = jump(@stack.pop)
end

# 160 by 144 pixels in four shades, from tiles of 8 by 8 and 16 sprites.
class Video
  WIDTH = 160
  HEIGHT = 144
  SHADES = [0x0f, 0x55, 0xaa, 0xf0].freeze

  attr_reader :digest

  def initialize(bus)
    @bus = bus
    @memory = bus.memory
    @line = Array.new(WIDTH, 0)
    @digest = 0
  end

  def draw(y)
    background(y)
    16.times { |number| sprite(Bus::SPRITES + number * 4, y) }
    @digest = (@digest * 31 + @line.pack("C*").sum(32)) & 0xffffff
  end

  private

  def pixel(tile, x, y)
    address = Bus::TILES + tile * 16 + y * 2
    @memory[address][7 - x] | @memory[address + 1][7 - x] << 1
  end

  def background(y)
    row = Bus::MAP + y / 8 * 32
    x = -1
    while (x += 1) < WIDTH
      scrolled = (x + @bus.scroll) & 255
      @line[x] = SHADES[pixel(@memory[row + scrolled / 8], scrolled & 7, y & 7)]
    end
  end

  def sprite(address, y)
    left, top, tile = @memory[address, 3]
    return unless (y - top % HEIGHT).between?(0, 7)

    8.times do |x|
      shade = pixel(tile, x, y - top % HEIGHT)
      @line[(left + x) % WIDTH] = SHADES[shade] unless shade == 0
    end
  end
end

# Scrolls, moves the sprites, and stirs the map.
GAME = Processor.assemble([
  :again, [:load, Bus::SCROLL], [:add, 3], [:store, Bus::SCROLL], [:call, :move], [:call, :stir], [:jump, :again],
  :move, [:index, 0],
  :sprite, [:load_at, Bus::SPRITES + 3], [:mask, 7], [:add_at, Bus::SPRITES], [:store_at, Bus::SPRITES],
  [:set, 1], [:add_at, Bus::SPRITES + 1], [:store_at, Bus::SPRITES + 1], [:step, 4], [:compare, 64], [:unless_zero, :sprite], [:back],
  :stir, [:index, 0],
  :cell, [:load_at, Bus::MAP], [:xor_at, Bus::MAP + 33], [:rotate], [:if_carry, :keep], [:add, 29],
  :keep, [:store_at, Bus::MAP + 256], [:step, 1], [:unless_zero, :cell], [:back]
]).freeze

CYCLES_A_LINE = 228
FRESH = Marshal.dump(Bus.new(GAME))

benchmark(checksum: 2_292_707, unit: "frames") do
  bus = Marshal.load(FRESH)
  processor = Processor.new(bus)
  video = Video.new(bus)
  Video::HEIGHT.times do |y|
    processor.run_until((y + 1) * CYCLES_A_LINE)
    video.draw(y)
  end
  video.digest
end
