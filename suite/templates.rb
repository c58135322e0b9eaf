# frozen_string_literal: true

# Renders a page from compiled ERB templates: a layout, a partial for each of 150 rows, helpers and escaping.
require "erb"

Order = Struct.new(:id, :customer, :cents, :tags, :shipped)

class OrdersPage
  include ERB::Util

  TEMPLATES = {
    "layout(title)" => <<~ERB,
      <!DOCTYPE html>
      <title><%= h title %></title>
      <nav><% %w[Orders Customers Stock].each do |name| %><%= link name, "/\#{name.downcase}" %><% end %></nav>
      <main><%= yield %></main>
    ERB
    "table(orders)" => <<~ERB,
      <% orders.group_by { |order| order.customer[0] }.each do |initial, group| %>
        <h2><%= h initial %>: <%= money group.sum(&:cents) %></h2>
        <table><% group.each do |order| %><%= row order %><% end %></table>
      <% end %>
    ERB
    "row(order)" => <<~ERB
      <%= tag :tr, id: "order-\#{order.id}", class: order.shipped ? "shipped" : "open" %>
        <td><%= link order.customer, "/orders/\#{order.id}" %></td>
        <td><%= money order.cents %></td>
        <td><% order.tags.each do |name| %><span><%= h name %></span><% end %></td>
      </tr>
    ERB
  }.freeze

  TEMPLATES.each { |signature, source| ERB.new(source).def_method(self, signature) }

  def tag(name, **attributes) = "<#{name}#{attributes.map { |key, value| %( #{key}="#{h value}") }.join}>"

  def link(text, path) = "#{tag(:a, href: path)}#{h text}</a>"

  def money(cents) = format("$%s.%02d", (cents / 100).to_s.gsub(/(\d)(?=(\d{3})+\z)/, '\1,'), cents % 100)
end

SHOPS = ["Spokes & Rims", "The <Fast> Wheel", "Gravel Works", "Chain \"Gang\"", "Summit Cycles"].freeze
ORDERS = Array.new(150) { |id| Order.new(id, "#{SHOPS[id % 5]} #{id}", id * 7919, %w[rush gift b&w].first(id % 4), id.odd?) }.freeze

benchmark(checksum: 1_830_635, unit: "pages") do
  page = OrdersPage.new
  page.layout("Orders & more") { page.table(ORDERS) }.sum(32)
end
