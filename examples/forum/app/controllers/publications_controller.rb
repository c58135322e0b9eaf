class PublicationsController < ApplicationController
  def create
    draft = Current.user.drafts.find(params[:draft_id])
    topic = draft.publish

    if topic.persisted?
      redirect_to topic, notice: "Topic started.", status: :see_other
    else
      redirect_to edit_draft_path(draft), alert: topic.errors.full_messages.to_sentence, status: :see_other
    end
  end
end
