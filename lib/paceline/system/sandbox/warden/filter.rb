# frozen_string_literal: true

module Paceline
  module Sandbox
    module Warden
      # A seccomp filter: a small program that the kernel runs at each system call of the
      # calling thread and of all that it starts.
      class Filter
        LOAD = 0x20
        JUMP_IF_EQUAL = 0x15
        JUMP_IF_AT_LEAST = 0x35
        RETURN = 0x06

        ALLOW = 0x7fff0000
        TRACE = 0x7ff00000
        ASK = 0x7fc00000
        FAIL = 0x00050000

        # Offsets of the call's number, its processor and its arguments.
        NUMBER = 0
        PROCESSOR = 4
        ARGUMENTS = 16

        # The calls of 32-bit programs have other numbers, and would pass unseen.
        X32 = 0x40000000

        SET_FILTER = 1
        NEW_LISTENER = 8

        # Without it, kernels before 5.16 slow a filtered process down against Spectre.
        KEEP_SPEED = 4

        # @rbs @steps: Array[Array[Integer]]

        #: () -> void
        def initialize
          unknown = [RETURN, 0, 0, FAIL | Errno::ENOSYS::Errno]
          @steps = [[LOAD, 0, 0, PROCESSOR], [JUMP_IF_EQUAL, 1, 0, Linux::ARCHITECTURE], unknown]
          @steps.push([LOAD, 0, 0, NUMBER], [JUMP_IF_AT_LEAST, 0, 1, X32], unknown)
        end

        # Makes the call wait for the listener's answer.
        #
        #: (Symbol) -> void
        def ask(name) = on(name, [[RETURN, 0, 0, ASK]])

        # The same, unless the argument at this position is a null pointer.
        #
        #: (Symbol, Integer) -> void
        def ask_if_given(name, position)
          at = ARGUMENTS + 8 * position
          on(name, [
            [LOAD, 0, 0, at], [JUMP_IF_EQUAL, 0, 3, 0],
            [LOAD, 0, 0, at + 4], [JUMP_IF_EQUAL, 0, 1, 0],
            [RETURN, 0, 0, ALLOW], [RETURN, 0, 0, ASK]
          ])
        end

        # Lets the call with this number pass, if the argument at a position has a 32-bit value.
        #
        #: (Integer, Integer, Integer) -> void
        def allow_if(number, position, value)
          @steps.push(
            [JUMP_IF_EQUAL, 0, 4, number], [LOAD, 0, 0, ARGUMENTS + 8 * position],
            [JUMP_IF_EQUAL, 0, 1, value], [RETURN, 0, 0, ALLOW], [LOAD, 0, 0, NUMBER]
          )
        end

        # Stops the call with this number for a tracer.
        #
        #: (Integer) -> void
        def trace(number) = @steps.push([JUMP_IF_EQUAL, 0, 1, number], [RETURN, 0, 0, TRACE])

        #: (Symbol, Integer) -> void
        def fail(name, errno) = on(name, [[RETURN, 0, 0, FAIL | errno]])

        # With `listen`, returns the file descriptor on which the calls arrive.
        #
        #: (listen: bool) -> Integer
        def install(listen:)
          steps = [*@steps, [RETURN, 0, 0, ALLOW]]
          code = steps.map { |step| step.pack("SCCL") }.join
          program = [steps.size, Linux.address(code)].pack("Sx6q")
          Linux.call(:seccomp, SET_FILTER, KEEP_SPEED | (listen ? NEW_LISTENER : 0), program)
        end

        private

        # Not every processor has every call.
        #
        #: (Symbol, Array[Array[Integer]]) -> void
        def on(name, steps)
          number = Linux::NUMBERS[name] or return
          @steps.push([JUMP_IF_EQUAL, 0, steps.size, number], *steps)
        end
      end
    end
  end
end
