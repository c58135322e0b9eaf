# frozen_string_literal: true

module PacelineProbe
  module Audit
    # A partial that one template renders again and again, or that comes out the
    # same in every request and is not cached.
    class RepeatedRender < Check
      register "repeated_render"

      FEWEST = 10

      # A partial that runs no query is worth caching from this size.
      FEWEST_BYTES = 4096
      FEWEST_ALIKE = 3

      # By partial: the hash of what it gave, and how often.
      OUTPUTS = {} #: Hash[String, Array[Integer]]

      # One call of `render` in a view. `parent` identifies the rendering that made the call.
      Render = Struct.new(
        :parent, #: untyped
        :lines, #: Check::lines
        :templates, #: Array[[untyped, bool, Float]]
        :ms, #: Float
        :queries, #: Integer
        :output, #: untyped
        :fixed #: bool
      )

      Audit.around("ActionView::Base", :render) do |trace, _, arguments, proceed, block|
        parent = trace.notes(:templates).last
        render = Render.new(parent, trace.lines, [], 0.0, trace.steps.size, nil, false)
        single = !block && !many?(arguments.first)
        trace.notes(:renders) << render if single && trace.untimed { called_by_app? }
        stack = trace.notes(:rendering)
        render.output, render.ms = trace.time { within(stack, render, proceed) }
        render.queries = trace.steps.size - render.queries
        render.output
      end

      Audit.around("ActionView::Template", :render) do |trace, template, arguments, proceed|
        render = trace.notes(:rendering).last
        output, ms = trace.time { within(trace.notes(:templates), Object.new, proceed) }
        render.templates << [template, arguments[1].to_h.empty?, ms] if render
        output
      end

      # A partial that uses `cache`, or leaves content for the layout, must not be cached whole.
      Audit.around("ActionView::Base", :cache, :content_for, :provide) do |trace, _, _, proceed|
        trace.notes(:rendering).each { |render| render.fixed = true }
        proceed.call
      end

      #: (Array[untyped], untyped, ^() -> untyped) -> untyped
      def self.within(stack, entry, work)
        stack << entry
        work.call
      ensure
        stack.pop
      end

      #: (untyped) -> bool
      def self.many?(options)
        return options.respond_to?(:to_ary) unless options.is_a?(Hash)

        options.key?(:collection) || options.key?(:layout)
      end

      # The app cannot change how a gem renders.
      #
      #: () -> bool
      def self.called_by_app?
        frames = caller_locations(1, 16).to_a
        frame = frames.find { |found| !found.path.to_s.start_with?(AppCode::OURS) }
        !Audit.code.relative(frame&.path).nil?
      end

      #: (Trace) -> Array[Check::hit]
      def hits(trace)
        renders = trace.notes(:renders).select { |render| render.templates.size == 1 }
        groups = renders.group_by do |render|
          [render.parent, render.lines, render.templates.dig(0, 0)]
        end
        groups.values.flat_map do |same|
          (same.size >= FEWEST) ? [looped(same)] : alike(same.fetch(0))
        end
      end

      private

      # A collection finds its template once. What the template itself does stays.
      #
      #: (Array[Render]) -> Check::hit
      def looped(renders)
        first = renders.fetch(0)
        template = first.templates.fetch(0)[0]
        name = template.virtual_path.to_s
        message = "#{name} is rendered #{renders.size} times in a loop. " \
          "Render it once, with `collection:`."
        gain_ms = renders.drop(1).sum(0.0) { |render| render.ms - render.templates.fetch(0)[2] }
        facts = {"partial" => Audit.code.relative(template.identifier)}
        hit(first.lines, name, message, gain_ms).merge("facts" => facts)
      end

      # Locals and instance variables can change the output, even if they never did in the audit.
      #
      #: (Render) -> Array[Check::hit]
      def alike(render)
        template, bare, = render.templates.fetch(0)
        name = template.virtual_path.to_s
        output = render.output.to_s
        seen = OUTPUTS[name] ||= [output.hash, 0]
        lines = render.lines.first(1)
        return [cleared(lines, "#{name} alike")] if !bare || render.fixed || seen[0] != output.hash

        seen[1] += 1
        return [] if seen[1] < FEWEST_ALIKE
        return [] if render.queries.zero? && output.bytesize < FEWEST_BYTES
        return [] if template.source.b.match?(/(?<!\w)@[a-z_]/)

        message = "#{name} came out the same in every request, and is rendered anew each time. " \
          "Put `cache` round it, with a key for what it depends on, such as the user."
        [hit(lines, "#{name} alike", message, render.ms)]
      end
    end
  end
end
