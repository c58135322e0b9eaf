# frozen_string_literal: true

# Garbage collection: old objects keep taking young ones, so marking and the write barrier have work.
def tree(depth) = depth.zero? ? [] : [tree(depth - 1), tree(depth - 1)]

def nodes(tree) = tree.empty? ? 1 : 1 + nodes(tree[0]) + nodes(tree[1])

forest = Array.new(400) { tree(7) }
turn = 0

benchmark(checksum: 4_080) do
  Array.new(16) { nodes(forest[turn = (turn + 37) % forest.size] = tree(7)) }.sum
end
