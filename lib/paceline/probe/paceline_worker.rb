# frozen_string_literal: true

# The worker's end of ABProf's line protocol. Like the probe, it runs on any Ruby and loads nothing.
module PacelineWorker
  COUNTS = GC.respond_to?(:stat) && GC.stat.key?(:total_allocated_objects) #: bool

  # Answers until it is told to quit, or Paceline is gone.
  # The block runs a batch, and returns the answer.
  #
  #: (IO, IO) { (Integer) -> String } -> void
  def self.serve(input, output, &batch)
    nil while answer(input, output, &batch)
  end

  # Whether more may come.
  #
  #: (IO, IO) { (Integer) -> String } -> bool
  def self.answer(input, output)
    line = input.gets
    return false if line.nil? || line.start_with?("QUIT")

    unless line =~ /\AITERS \d+\s*\z/
      $stderr.write("This worker knows `ITERS N` and `QUIT`, " \
        "and was sent #{line.chomp.inspect}.\n")
      exit 255
    end
    reply(output, yield(line.split.last.to_i))
    true
  end

  # It starts on a new line, as the work may have printed half of one.
  #
  #: (IO, String) -> void
  def self.reply(output, text)
    output.write("\n#{text}\n")
    output.flush
  end

  # Runs the block so many times, and gives the answer for that.
  #
  #: (Integer) { () -> untyped } -> String
  def self.repeat(count)
    before = allocated
    done = 0
    while done < count
      yield
      done += 1
    end
    COUNTS ? "ALLOCATED #{allocated - before}\nOK" : "OK"
  end

  #: () -> Integer
  def self.allocated
    COUNTS ? GC.stat(:total_allocated_objects) : 0
  end
end
