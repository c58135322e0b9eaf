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

      # One call of `render` in a view. `parent` stands for the rendering of the template that made it.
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
        options = arguments.first
        many = options.is_a?(Hash) ? options.key?(:collection) || options.key?(:layout) : options.respond_to?(:to_ary)
        render = Render.new(trace.notes(:templates).last, trace.lines, [], 0.0, trace.steps.size, nil, false)
        trace.notes(:renders) << render if !many && !block && trace.aside { called_by_app? }
        render.output, render.ms = trace.time { within(trace.notes(:rendering), render, proceed) }
        render.queries = trace.steps.size - render.queries
        render.output
      end

      Audit.around("ActionView::Template", :render) do |trace, template, arguments, proceed|
        render = trace.notes(:rendering).last
        output, ms = trace.time { within(trace.notes(:templates), Object.new, proceed) }
        render.templates << [template, arguments[1].to_h.empty?, ms] if render
        output
      end

      # A partial that caches by itself, or leaves something for the layout, is not to be cached as a whole.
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

      # The app cannot change how a gem renders.
      #
      #: () -> bool
      def self.called_by_app?
        frame = caller_locations(1, 16).to_a.find { |found| !found.path.to_s.start_with?(AppCode::OURS) }
        !Audit.code.relative(frame&.path).nil?
      end

      #: (Trace) -> Array[Check::hit]
      def hits(trace)
        renders = trace.notes(:renders).select { |render| render.templates.size == 1 }
        groups = renders.group_by { |render| [render.parent, render.lines, render.templates.dig(0, 0)] }.values
        groups.flat_map { |same| (same.size >= FEWEST) ? [looped(same)] : alike(same.fetch(0)) }
      end

      private

      # A collection finds its template once. What the template itself does stays.
      #
      #: (Array[Render]) -> Check::hit
      def looped(renders)
        first = renders.fetch(0)
        name = first.templates.fetch(0)[0].virtual_path.to_s
        message = "#{name} is rendered #{renders.size} times in a loop. Render it once, with `collection:`."
        hit(first.lines, name, message, renders.drop(1).sum(0.0) { |render| render.ms - render.templates.fetch(0)[2] })
      end

      # Locals and instance variables can change what it gives, also if the scenario's never did.
      #
      #: (Render) -> Array[Check::hit]
      def alike(render)
        template, bare, = render.templates.fetch(0)
        name = template.virtual_path.to_s
        output = render.output.to_s
        seen = OUTPUTS[name] ||= [output.hash, 0]
        lines = render.lines.first(1)
        return [acquittal(lines, "#{name} alike")] if !bare || render.fixed || seen[0] != output.hash

        seen[1] += 1
        return [] if seen[1] < FEWEST_ALIKE || (render.queries.zero? && output.bytesize < FEWEST_BYTES)
        return [] if template.source.b.match?(/(?<!\w)@[a-z_]/)

        message = "#{name} came out the same in every request, and is rendered anew each time. " \
          "Put `cache` round it, with a key for what it depends on, such as the user."
        [hit(lines, "#{name} alike", message, render.ms)]
      end
    end
  end
end
