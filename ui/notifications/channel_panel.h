#pragma once

#include <QWidget>

class QLineEdit;
class QTreeView;

namespace Tusk {

class ChannelModel;

/// The channel tree, with the controls that add to it and take from it.
class ChannelPanel : public QWidget
{
    Q_OBJECT

public:
    ChannelPanel();

    ChannelModel &model() { return *m_model; }
    /// Empties the field for a new channel, once that has been taken.
    void clearEntry();

Q_SIGNALS:
    void addRequested(const QString &channel);
    void removeRequested(const QStringList &channels);
    void findRequested();
    /// The selected row, and the channels at and under it; none when the selection is cleared.
    void picked(const QString &path, const QStringList &channels);

private:
    void setUpTree();

    ChannelModel *m_model;
    QLineEdit *m_entry;
    QTreeView *m_tree;
};

} // namespace Tusk
