class DraftsController < ApplicationController
  before_action :set_draft, only: %i[edit update destroy]

  def index
    @page = Page.new(Current.user.drafts.recent.preload(:category), params[:page])
  end

  def new
    @draft = Draft.new
  end

  def create
    @draft = Current.user.drafts.new
    save_or_render :new
  end

  def edit
  end

  def update
    save_or_render :edit
  end

  def destroy
    @draft.destroy!
    redirect_to drafts_path, notice: "Draft discarded.", status: :see_other
  end

  private

  def set_draft
    @draft = Current.user.drafts.find(params[:id])
  end

  def save_or_render(template)
    if @draft.update(params.require(:draft).permit(:category_id, :title, :body))
      redirect_to edit_draft_path(@draft), notice: "Draft saved.", status: :see_other
    else
      render template, status: 422
    end
  end
end
