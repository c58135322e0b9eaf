# frozen_string_literal: true

require_relative "repositories"

# Repositories whose commits each have a known cost, which `sh bench` prints. A test of a
# verdict judges that number, so the machine's speed has no say.
module CommitLines
  include Repositories

  # The cost wobbles by a little from run to run.
  BENCH = <<~SH
    read cost < cost
    [ "$cost" != crash ] || { echo "it broke" >&2; exit 1; }
    echo "cost: $cost.0$(($$ % 10))"
  SH
  MEASURE = ["--command", "sh bench", "--extract", "cost: ([\\d.]+)", "--round-time", "1ms"].freeze

  def repo = File.join(tmp, "repo")

  # Adds a commit for each cost, tagged c0, c1 and so on. With the cost `broken`, `sh build` fails.
  def commits(*costs)
    write("repo/bench", BENCH)
    write("repo/build", "! grep -q broken cost && touch built\n")
    costs.each do |cost|
      name = "c#{@commits = (@commits || -1) + 1}"
      write("repo/cost", "#{cost}\n")
      write("repo/name", name)
      commit(repo, name)
    end
  end

  def id(ref) = git(repo, "rev-parse", ref).chomp
end
